#pragma once

#include "solvers/beam_element.hpp"

namespace sinew {

/// A symmetric matrix of 6x6 blocks that couples each node of a chain to its neighbours.
struct BlockTridiagonal {
    std::vector<Mat6> diagonal;
    std::vector<Mat6> upper;  ///< row i, column i + 1

    void setZero(int nodes);
    /// Takes `node` out of the system, so that its unknowns equal their right-hand side.
    void isolate(int node);
    [[nodiscard]] Eigen::Index rows() const { return Eigen::Index{6} * count(diagonal); }
    [[nodiscard]] Eigen::VectorXd operator*(const Eigen::Ref<const Eigen::VectorXd>& x) const;
};

/// The block LDL^T factor of a BlockTridiagonal, without pivoting.
class BlockFactor {
public:
    void compute(const BlockTridiagonal& matrix);
    [[nodiscard]] Eigen::VectorXd solve(const Eigen::Ref<const Eigen::VectorXd>& b) const;

private:
    std::vector<Mat6> inversePivots_;
    std::vector<Mat6> multipliers_;  ///< inverse pivot times upper block
};

struct LinearSolve {
    int iterations = 0;
    double residual = 0;  ///< |b - A x| / |b|, measured afresh; NaN when the system holds one
};

/// Solves `matrix x = b` with Eigen's GMRES, preconditioned by `factor`, which may be that of a nearby matrix.
[[nodiscard]] LinearSolve solveGmres(const BlockTridiagonal& matrix, const BlockFactor& factor,
                                     const Eigen::VectorXd& b, double tolerance, Eigen::VectorXd& x);

}  // namespace sinew
