#include "solvers/beam.hpp"

namespace sinew {
namespace {

auto unknownsOf(Eigen::VectorXd& all, int node) { return all.segment<6>(Eigen::Index{6} * node); }

}  // namespace

StepReport BeamSolver::step(const Beam& beam, const RateStencil& stencil, const NewtonTolerances& tolerances,
                            NodeState& state) {
    state.predict(beam.supports, nodes_);
    targetVelocities_.resize(nodes_.size());
    for (int i = 0; i < count(nodes_); ++i)
        targetVelocities_[i] =
            state.targetMotion[i].velocityAfter(beam.supports[i].target.changeFrom(state.targets[i]), stencil);
    const Dynamics dynamics{stencil, state};
    const StepReport report = solve(beam, &dynamics, tolerances);
    if (report.outcome == StepReport::Outcome::Converged) state.advance(beam.supports, nodes_, stencil);
    return report;
}

StepReport BeamSolver::settle(const Beam& beam, const NewtonTolerances& tolerances, std::vector<BeamNode>& nodes) {
    nodes_ = nodes;
    for (int i = 0; i < count(nodes); ++i)
        if (beam.supports[i].clamped) nodes_[i] = beam.supports[i].target;
    const StepReport report = solve(beam, nullptr, tolerances);
    if (report.outcome == StepReport::Outcome::Converged) nodes = nodes_;
    return report;
}

StepReport BeamSolver::solve(const Beam& beam, const Dynamics* dynamics, const NewtonTolerances& tolerances) {
    constexpr double kLargestTurn = 0.5;  // [rad]; the linearised frames mean little beyond this
    const int nodeCount = count(nodes_);
    StepReport report;
    double work = 0;
    while (report.solves < tolerances.newtonIterations) {
        assembleStatics(beam);
        if (dynamics != nullptr) assembleDynamics(beam, *dynamics);
        for (int i = 0; i < nodeCount; ++i) {
            if (!beam.supports[i].clamped) continue;
            matrix_.isolate(i);
            unknownsOf(force_, i).setZero();
        }
        if (const double back = work > 0 ? overshoot(work, force_.dot(correction_)) : 0; back > 0) {
            move(-back);
            work = 0;
            continue;
        }
        // A solve that wanders has met a saddle. Cautious steps lead downhill, and now and then a full one tests the
        // end.
        const bool isCautious = report.solves > 8 && report.solves % 8 != 0;
        for (int i = 0; isCautious && i < nodeCount; ++i) matrix_.diagonal[i].diagonal() *= 1.05;
        factor_.compute(matrix_);
        const LinearSolve linear = solveGmres(matrix_, factor_, force_, tolerances.residual, correction_);
        ++report.solves;
        report.gmresIterations += linear.iterations;
        report.worstResidual = std::max(linear.residual, report.worstResidual);
        if (!(linear.residual <= tolerances.residual)) {  // also catches NaN
            report.outcome = StepReport::Outcome::LinearSolveFailed;
            return report;
        }
        double turn = 0;
        double strain = 0;
        for (int i = 0; i < nodeCount; ++i) turn = std::max(turn, unknownsOf(correction_, i).tail<3>().norm());
        for (int e = 0; e + 1 < nodeCount; ++e) {
            const Vec6 apart = unknownsOf(correction_, e + 1) - unknownsOf(correction_, e);
            strain = std::max(strain, apart.head<3>().norm() / beam.elements[e].restLength);
        }
        if (turn > kLargestTurn) correction_ *= kLargestTurn / turn;
        move(1);
        work = force_.dot(correction_);
        if (!isCautious && std::max(turn, strain) <= tolerances.correction) return report;
    }
    report.outcome = StepReport::Outcome::NewtonStalled;
    return report;
}

void BeamSolver::move(double share) {
    for (int i = 0; i < count(nodes_); ++i) nodes_[i] = nodes_[i].moved(share * unknownsOf(correction_, i));
}

void BeamSolver::assembleStatics(const Beam& beam) {
    matrix_.setZero(count(nodes_));
    force_.resize(matrix_.rows());
    for (int i = 0; i < count(nodes_); ++i) {
        const NodeSupport& support = beam.supports[i];
        const Vec6 offset = nodes_[i].changeFrom(support.target);
        unknownsOf(force_, i) = support.load - support.stiffness.cwiseProduct(offset);
        unknownsOf(force_, i).head<3>() -= support.contactStiffness * offset.head<3>();
        matrix_.diagonal[i].diagonal() = support.stiffness;
        matrix_.diagonal[i].topLeftCorner<3, 3>() += support.contactStiffness;
    }
    ElementStiffness stiffness;
    for (int e = 0; e < count(beam.elements); ++e) {
        const ElementGradient gradient = elasticGradient(beam.elements[e], nodes_[e], nodes_[e + 1], &stiffness);
        unknownsOf(force_, e) -= gradient.a;
        unknownsOf(force_, e + 1) -= gradient.b;
        matrix_.diagonal[e] += stiffness.aa;
        matrix_.diagonal[e + 1] += stiffness.bb;
        matrix_.upper[e] = stiffness.ab;
    }
}

void BeamSolver::assembleDynamics(const Beam& beam, const Dynamics& dynamics) {
    const auto& [stencil, state] = dynamics;
    accelerations_.resize(nodes_.size());
    for (int i = 0; i < count(nodes_); ++i) {
        const Vec6 velocity = state.motion[i].velocityAfter(nodes_[i].changeFrom(state.nodes[i]), stencil);
        accelerations_[i] = state.feltAcceleration(i, beam.supports[i], velocity, targetVelocities_[i], stencil);
        unknownsOf(force_, i) -= beam.supports[i].damping.cwiseProduct(velocity - targetVelocities_[i]);
        matrix_.diagonal[i].diagonal() += stencil.current * beam.supports[i].damping;
    }
    // Two Gauss points integrate the linear shape functions exactly: the mass matrix is m/6 [2 1; 1 2].
    const double rateSquared = stencil.current * stencil.current;
    for (int e = 0; e < count(beam.elements); ++e) {
        Vec6 sixth;
        sixth << Vec3::Constant(beam.elements[e].mass / 6), Vec3::Constant(beam.elements[e].rotaryInertia / 6);
        unknownsOf(force_, e) -= sixth.cwiseProduct(2 * accelerations_[e] + accelerations_[e + 1]);
        unknownsOf(force_, e + 1) -= sixth.cwiseProduct(accelerations_[e] + 2 * accelerations_[e + 1]);
        matrix_.diagonal[e].diagonal() += 2 * rateSquared * sixth;
        matrix_.diagonal[e + 1].diagonal() += 2 * rateSquared * sixth;
        matrix_.upper[e].diagonal() += rateSquared * sixth;
    }
}

}  // namespace sinew
