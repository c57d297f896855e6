#include "solvers/block_tridiagonal.hpp"

#include <unsupported/Eigen/IterativeSolvers>

namespace sinew {
namespace {

/// By the Schur complement: two closed-form 3x3 inverses cost a third of a 6x6 LU.
Mat6 symmetricInverse(const Mat6& rounded) {
    const Mat6 m = (rounded + rounded.transpose()) / 2;  // or rounding's asymmetry grows along a slender chain
    const Mat3 topInverse = m.topLeftCorner<3, 3>().inverse();
    const Mat3 coupling = topInverse * m.topRightCorner<3, 3>();
    const Mat3 schurInverse = (m.bottomRightCorner<3, 3>() - m.bottomLeftCorner<3, 3>() * coupling).inverse();
    const Mat3 corner = -coupling * schurInverse;
    Mat6 inverse;
    inverse << topInverse - corner * coupling.transpose(), corner, corner.transpose(), schurInverse;
    return inverse;
}

template <class Vector>
auto node(Vector& x, int i) {
    return x.template segment<6>(Eigen::Index{6} * i);
}

}  // namespace

void BlockTridiagonal::setZero(int nodes) {
    diagonal.assign(nodes, Mat6::Zero());
    upper.assign(nodes - 1, Mat6::Zero());
}

void BlockTridiagonal::isolate(int node) {
    diagonal[node].setIdentity();
    if (node > 0) upper[node - 1].setZero();
    if (node < count(upper)) upper[node].setZero();
}

Eigen::VectorXd BlockTridiagonal::operator*(const Eigen::Ref<const Eigen::VectorXd>& x) const {
    Eigen::VectorXd y(rows());
    for (int i = 0; i < count(diagonal); ++i) node(y, i).noalias() = diagonal[i] * node(x, i);
    for (int i = 0; i < count(upper); ++i) {
        node(y, i).noalias() += upper[i] * node(x, i + 1);
        node(y, i + 1).noalias() += upper[i].transpose() * node(x, i);
    }
    return y;
}

void BlockFactor::compute(const BlockTridiagonal& matrix) {
    inversePivots_.resize(matrix.diagonal.size());
    multipliers_.resize(matrix.upper.size());
    inversePivots_[0] = symmetricInverse(matrix.diagonal[0]);
    for (int i = 0; i < count(matrix.upper); ++i) {
        multipliers_[i].noalias() = inversePivots_[i] * matrix.upper[i];
        inversePivots_[i + 1] =
            symmetricInverse(matrix.diagonal[i + 1] - matrix.upper[i].transpose() * multipliers_[i]);
    }
}

Eigen::VectorXd BlockFactor::solve(const Eigen::Ref<const Eigen::VectorXd>& b) const {
    Eigen::VectorXd x = b;
    const int last = count(multipliers_);
    for (int i = 0; i < last; ++i) node(x, i + 1) -= multipliers_[i].transpose() * node(x, i);
    node(x, last) = inversePivots_[last] * node(x, last);
    for (int i = last - 1; i >= 0; --i) node(x, i) = inversePivots_[i] * node(x, i) - multipliers_[i] * node(x, i + 1);
    return x;
}

LinearSolve solveGmres(const BlockTridiagonal& matrix, const BlockFactor& factor, const Eigen::VectorXd& b,
                       double tolerance, Eigen::VectorXd& x) {
    constexpr Eigen::Index kRestart = 8;
    constexpr int kRounds = 3;
    constexpr double kPreconditionedMargin = 1e-2;
    x.setZero(b.size());
    const double load = b.norm();
    if (load == 0) return {};
    // The function behind Eigen::GMRES takes any operator and preconditioner, so no sparse matrix need be built.
    // It stops on the preconditioned residual, hence the margin, and another round if the true one is still too large.
    LinearSolve solve;
    for (int round = 0; round < kRounds && (round == 0 || solve.residual > tolerance); ++round) {
        Eigen::Index iterations = 5 * kRestart;
        double preconditionedResidual = tolerance * kPreconditionedMargin;
        Eigen::internal::gmres(matrix, b, x, factor, iterations, kRestart, preconditionedResidual);
        solve = {solve.iterations + static_cast<int>(iterations), (b - matrix * x).norm() / load};
    }
    return solve;
}

}  // namespace sinew
