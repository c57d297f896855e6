#include "solvers/muscle/coupled_beams.hpp"

#include <unsupported/Eigen/IterativeSolvers>

namespace sinew {
namespace {

constexpr Eigen::Index kForcesPerNode = Eigen::Index{3} * kBatch;  // x of each lane, then y, then z

/// 1 - L M^-1. It acts on forces, which have half the unknowns that moves and turns have.
class PreconditionedSystem {
public:
    PreconditionedSystem(std::span<CoupledBatch> batches, std::span<Vec3> moves) : batches_(batches), moves_(moves) {
        for (const CoupledBatch& batch : batches)
            starts_.push_back(starts_.back() + kForcesPerNode * count(batch.corrections));
    }

    [[nodiscard]] Eigen::Index rows() const { return starts_.back(); }

    /// Leaves M^-1 `forces` in the batches' corrections.
    [[nodiscard]] Eigen::VectorXd operator*(const Eigen::Ref<const Eigen::VectorXd>& forces) const {
        if (forces.isZero(0)) return forces;  // as GMRES starts
        Eigen::VectorXd left = forces;
#pragma omp parallel
        {
            parallelForDynamic(count(batches_), [&](int b) { yield(b, forces.data() + starts_[b]); });
            parallelForDynamic(count(batches_), [&](int b) { addLinkForces(b, -1, left); });
        }
        return left;
    }

    void addLinkForces(int b, double sign, Eigen::VectorXd& forces) const {
        for (const BeamLink& link : batches_[b].links) {
            const Vec3& move = moves_[link.other];
            forces(Eigen::seqN(starts_[b] + kForcesPerNode * link.node + link.lane, Eigen::fix<3>, kBatch)) +=
                sign * (link.tie * move + link.press * link.press.dot(move));
        }
    }

    [[nodiscard]] int batchOf(Eigen::Index row) const {
        return static_cast<int>(std::ranges::upper_bound(starts_, row) - starts_.begin()) - 1;
    }

private:
    void yield(int b, const double* forces) const {
        CoupledBatch& batch = batches_[b];
        if (batch.corrections.empty()) return;
        for (int i = 0; i < count(batch.corrections); ++i) {
            const auto along = [&](Eigen::Index axis) {
                return Doubles::load(forces + kForcesPerNode * i + kBatch * axis);
            };
            batch.corrections[i] = {{along(0), along(1), along(2)}, Vec3s::Zero()};
        }
        batch.factor.solve(batch.corrections);
        for (int i = 0; i < count(batch.corrections); ++i)
            for (int lane = 0; lane < kBatch; ++lane)
                moves_[batch.firstNodes[lane] + i] = batch.corrections[i].translation[lane];
    }

    std::span<CoupledBatch> batches_;
    std::span<Vec3> moves_;
    std::vector<Eigen::Index> starts_{0};
};

}  // namespace

CoupledSolve solveCoupled(std::span<CoupledBatch> batches, std::span<Vec3> moves, double tolerance) {
    constexpr Eigen::Index kRestart = 10;
    constexpr double kMargin = 0.5;  // GMRES stops on its own estimate of the residual
    const PreconditionedSystem system(batches, moves);
    Eigen::VectorXd load = Eigen::VectorXd::Zero(system.rows());
#pragma omp parallel for schedule(static, 1)
    for (int b = 0; b < count(batches); ++b) {
        system.addLinkForces(b, 1, load);
        std::ranges::fill(batches[b].corrections, Vec6s::Zero());
    }
    if (load.squaredNorm() == 0) return {};
    std::ranges::fill(moves, Vec3::Zero());

    // The function behind Eigen::GMRES takes any operator, so no sparse matrix need be built.
    Eigen::VectorXd forces = Eigen::VectorXd::Zero(system.rows());
    Eigen::Index iterations = 20 * kRestart;
    double estimate = kMargin * tolerance;
    Eigen::internal::gmres(system, load, forces, Eigen::IdentityPreconditioner(), iterations, kRestart, estimate);
    const Eigen::VectorXd left = load - system * forces;
    Eigen::Index worst = 0;
    left.cwiseAbs().maxCoeff(&worst);
    return {static_cast<int>(iterations), left.norm() / load.norm(), system.batchOf(worst),
            static_cast<int>(worst % kBatch)};
}

}  // namespace sinew
