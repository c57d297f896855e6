#include "solvers/muscle/block_tridiagonal.hpp"

#include <unsupported/Eigen/IterativeSolvers>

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

Vec6s rowTimes(const BlockTridiagonal& matrix, int i, const double* x) {
    Vec6s sum = matrix.diagonal[i].full() * unknownsOf(x, i);
    if (i > 0) sum += matrix.upper[i - 1].transpose() * unknownsOf(x, i - 1);
    if (i < count(matrix.upper)) sum += matrix.upper[i] * unknownsOf(x, i + 1);
    return sum;
}

}  // namespace

Eigen::VectorXd BlockTridiagonal::operator*(const Eigen::Ref<const Eigen::VectorXd>& x) const {
    if (x.isZero(0)) return x;  // as GMRES starts
    Eigen::VectorXd y(rows());
    inlined([&] {
        for (int i = 0; i < count(diagonal); ++i) setUnknowns(y.data(), i, rowTimes(*this, i, x.data()));
    });
    return y;
}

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

Eigen::VectorXd BlockFactor::solve(const Eigen::Ref<const Eigen::VectorXd>& b) const {
    Eigen::VectorXd x(b.size());
    inlined([&] {
        const int last = count(multipliers_);
        Vec6s carried = unknownsOf(b.data(), 0);
        for (int i = 0; i < last; ++i) {
            setUnknowns(x.data(), i, inversePivots_[i].full() * carried);
            carried = unknownsOf(b.data(), i + 1) - multipliers_[i].transpose() * carried;
        }
        carried = inversePivots_[last].full() * carried;
        setUnknowns(x.data(), last, carried);
        for (int i = last - 1; i >= 0; --i) {
            carried = unknownsOf(x.data(), i) - multipliers_[i] * carried;
            setUnknowns(x.data(), i, carried);
        }
    });
    return x;
}

Doubles GmresSolver::residual(const BlockTridiagonal& matrix) const {
    Doubles sum = 0;
    inlined([&] {
        for (int i = 0; i < count(matrix.diagonal); ++i) {
            const Vec6s left = unknownsOf(b_.data(), i) - rowTimes(matrix, i, x_.data());
            sum += left.dot(left);
        }
        sum = sqrt(sum);
    });
    return sum;
}

LinearSolve GmresSolver::solve(const BlockTridiagonal& matrix, const BlockFactor& factor, std::span<const Vec6s> b,
                               const Doubles::Mask& wanted, double tolerance, std::span<Vec6s> x) {
    constexpr int kRounds = 4;
    constexpr double kPreconditionedMargin = 1e-2;
    b_.resize(matrix.rows());
    x_.setZero(matrix.rows());
    Doubles load = 0;
    inlined([&] {
        for (const Vec6s& part : b) load += part.dot(part);
        load = select(wanted, sqrt(load), 0);
        const Doubles scale = select(load == 0, 0, 1 / load);
        for (int i = 0; i < count(b); ++i) setUnknowns(b_.data(), i, b[i] * scale);
    });
    // The function behind Eigen::GMRES takes any operator and preconditioner, so no sparse matrix need be built.
    // It stops on the preconditioned residual, hence the margin, and another round if the true one is still too large.
    // A fresh factor needs one iteration, so the first round keeps room for no more.
    LinearSolve solve;
    for (int round = 0; round < kRounds && (round == 0 || any(solve.residual > tolerance)); ++round) {
        const Eigen::Index restart = round == 0 ? 1 : 8;
        Eigen::Index iterations = round == 0 ? 1 : 5 * restart;
        double preconditionedResidual = tolerance * kPreconditionedMargin;
        Eigen::internal::gmres(matrix, b_, x_, factor, iterations, restart, preconditionedResidual);
        solve = {solve.iterations + static_cast<int>(iterations), residual(matrix)};
    }
    if (std::isnan(solve.residual.sum())) {  // GMRES has spread it to every lane; the factor alone shows whose it is
        x_ = factor.solve(b_);
        solve.residual = residual(matrix);
    }
    inlined([&] {
        for (int i = 0; i < count(x); ++i) x[i] = unknownsOf(x_.data(), i) * load;
    });
    return solve;
}

}  // namespace sinew
