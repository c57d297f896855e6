#pragma once

#include "solvers/muscle/node.hpp"

namespace sinew {

/// Each part is named for its rows, then its columns.
struct Mat6s {
    Mat3s translationTranslation, translationRotation, rotationTranslation, rotationRotation;

    friend Vec6s operator*(const Mat6s& m, const Vec6s& v) {
        return {m.translationTranslation * v.translation + m.translationRotation * v.rotation,
                m.rotationTranslation * v.translation + m.rotationRotation * v.rotation};
    }
    [[nodiscard]] Mat6s transpose() const {
        return {translationTranslation.transpose(), rotationTranslation.transpose(), translationRotation.transpose(),
                rotationRotation.transpose()};
    }
};

/// The upper triangle of a symmetric Mat6s.
struct Symmetric6s {
    Vec3s translationDiagonal, moveRest;  ///< the rest are the entries yz, xz and xy
    Mat3s translationRotation;
    Vec3s rotationDiagonal, turnRest;

    [[nodiscard]] static Symmetric6s of(const Mat3s& moves, const Mat3s& both, const Mat3s& turns) {
        return {moves.diagonal(), moves.aboveDiagonal(), both, turns.diagonal(), turns.aboveDiagonal()};
    }
    [[nodiscard]] Mat6s full() const {
        return {Mat3s::symmetric(translationDiagonal, moveRest), translationRotation, translationRotation.transpose(),
                Mat3s::symmetric(rotationDiagonal, turnRest)};
    }
    void add(const Isotropic& k) {
        translationDiagonal += {k.translation, k.translation, k.translation};
        rotationDiagonal += {k.rotation, k.rotation, k.rotation};
    }
};

/// A symmetric matrix of 6x6 blocks that couples each node of a chain to its neighbours.
struct BlockTridiagonal {
    std::vector<Symmetric6s> diagonal;
    std::vector<Mat6s> upper;  ///< row i, column i + 1
};

/// The block LDL^T factor of a BlockTridiagonal, without pivoting.
class BlockFactor {
public:
    void compute(const BlockTridiagonal& matrix);
    /// Turns forces into the moves that they cause.
    void solve(std::span<Vec6s> values) const;

private:
    std::vector<Symmetric6s> inversePivots_;
    std::vector<Mat6s> multipliers_;  ///< inverse pivot times upper block
};

}  // namespace sinew
