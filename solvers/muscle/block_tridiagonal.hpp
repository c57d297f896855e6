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

/// The unknowns of a batch of chains, as the one vector that Eigen works on.
inline constexpr Eigen::Index kUnknownsPerNode = sizeof(Vec6s) / sizeof(double);

[[nodiscard]] inline Vec6s unknownsOf(const double* all, int node) {
    const auto at = [&](std::ptrdiff_t k) { return Doubles::load(all + kUnknownsPerNode * node + kBatch * k); };
    return {{at(0), at(1), at(2)}, {at(3), at(4), at(5)}};
}

inline void setUnknowns(double* all, int node, const Vec6s& values) {
    const auto put = [&](std::ptrdiff_t k, const Vec3s& v) {
        v.x.store(all + kUnknownsPerNode * node + kBatch * k);
        v.y.store(all + kUnknownsPerNode * node + kBatch * (k + 1));
        v.z.store(all + kUnknownsPerNode * node + kBatch * (k + 2));
    };
    put(0, values.translation);
    put(3, values.rotation);
}

/// A symmetric matrix of 6x6 blocks that couples each node of a chain to its neighbours.
struct BlockTridiagonal {
    std::vector<Symmetric6s> diagonal;
    std::vector<Mat6s> upper;  ///< row i, column i + 1

    [[nodiscard]] Eigen::Index rows() const { return kUnknownsPerNode * count(diagonal); }
    [[nodiscard]] Eigen::VectorXd operator*(const Eigen::Ref<const Eigen::VectorXd>& x) const;
};

/// The block LDL^T factor of a BlockTridiagonal, without pivoting.
class BlockFactor {
public:
    void compute(const BlockTridiagonal& matrix);
    [[nodiscard]] Eigen::VectorXd solve(const Eigen::Ref<const Eigen::VectorXd>& b) const;

private:
    std::vector<Symmetric6s> inversePivots_;
    std::vector<Mat6s> multipliers_;  ///< inverse pivot times upper block
};

struct LinearSolve {
    int iterations = 0;
    Doubles residual = 0;  ///< |b - A x| / |b|, measured afresh; NaN in a lane that holds one
};

/// Solves a batch as one system with Eigen's GMRES.
class GmresSolver {
public:
    /// Solves `matrix x = b` in the `wanted` lanes, and leaves zero in the rest. `factor` is the preconditioner, and
    /// may be that of a nearby matrix.
    [[nodiscard]] LinearSolve solve(const BlockTridiagonal& matrix, const BlockFactor& factor, std::span<const Vec6s> b,
                                    const Doubles::Mask& wanted, double tolerance, std::span<Vec6s> x);

private:
    [[nodiscard]] Doubles residual(const BlockTridiagonal& matrix) const;

    Eigen::VectorXd b_;  ///< of length 1 in each lane, so that no muscle drowns another
    Eigen::VectorXd x_;
};

}  // namespace sinew
