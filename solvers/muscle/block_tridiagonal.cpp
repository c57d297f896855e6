#include "solvers/muscle/block_tridiagonal.hpp"

namespace sinew {
namespace {

/// By the Schur complement: two closed-form 3x3 inverses cost a third of a 6x6 LU.
Symmetric6s inverseOf(const Mat6s& m) {
    const Mat3s topInverse = m.translationTranslation.symmetricInverse();
    const Mat3s coupling = topInverse * m.translationRotation;
    const Mat3s schurInverse = (m.rotationRotation - m.translationRotation.transpose() * coupling).symmetricInverse();
    const Mat3s corner = -(coupling * schurInverse);
    return Symmetric6s::of(topInverse - corner * coupling.transpose(), corner, schurInverse);
}

}  // namespace

void BlockFactor::compute(const BlockTridiagonal& matrix) {
    inversePivots_.resize(matrix.diagonal.size());
    multipliers_.resize(matrix.upper.size());
    inlined([&] {
        for (int i = 0; i < count(matrix.diagonal); ++i) {
            Mat6s pivot = matrix.diagonal[i].full();
            if (i > 0) {
                const Mat6s p = inversePivots_[i - 1].full();
                const Mat6s& u = matrix.upper[i - 1];
                Mat6s& m = multipliers_[i - 1];
                m.translationTranslation =
                    p.translationTranslation * u.translationTranslation + p.translationRotation * u.rotationTranslation;
                m.translationRotation =
                    p.translationTranslation * u.translationRotation + p.translationRotation * u.rotationRotation;
                m.rotationTranslation =
                    p.rotationTranslation * u.translationTranslation + p.rotationRotation * u.rotationTranslation;
                m.rotationRotation =
                    p.rotationTranslation * u.translationRotation + p.rotationRotation * u.rotationRotation;
                const Mat6s l = u.transpose();
                pivot.translationTranslation.subtractProduct(l.translationTranslation, m.translationTranslation);
                pivot.translationTranslation.subtractProduct(l.translationRotation, m.rotationTranslation);
                pivot.translationRotation.subtractProduct(l.translationTranslation, m.translationRotation);
                pivot.translationRotation.subtractProduct(l.translationRotation, m.rotationRotation);
                pivot.rotationRotation.subtractProduct(l.rotationTranslation, m.translationRotation);
                pivot.rotationRotation.subtractProduct(l.rotationRotation, m.rotationRotation);
            }
            inversePivots_[i] = inverseOf(pivot);
        }
    });
}

void BlockFactor::solve(std::span<Vec6s> values) const {
    inlined([&] {
        const int last = count(multipliers_);
        Vec6s carried = values[0];
        for (int i = 0; i < last; ++i) {
            values[i] = inversePivots_[i].full() * carried;
            carried = values[i + 1] - multipliers_[i].transpose() * carried;
        }
        values[last] = carried = inversePivots_[last].full() * carried;
        for (int i = last - 1; i >= 0; --i) values[i] = carried = values[i] - multipliers_[i] * carried;
    });
}

}  // namespace sinew
