/// What a beam or a membrane does when Newton's method fails on a step, as when a slack muscle snaps through.
#pragma once

#include "solvers/muscle/node_state.hpp"

namespace sinew {

/// Takes the step in `parts`, in which inertia keeps the problem convex. They are backward Euler steps in the frame of
/// the targets, which stand at the step's end. After a failure `state` is left as it was.
template <class Solver, class Tissue>
[[nodiscard]] StepReport stepInParts(Solver& solver, Tissue tissue, const RateStencil& stencil, double stepTime,
                                     int parts, const NewtonTolerances& tolerances, NodeState& state) {
    std::vector<NodeTrial> trials;
    state.predict(tissue.supports, tissue.response, stencil, trials);
    NodeState fine = NodeState::onTargets(tissue.supports, Vec3::Zero(), stepTime);
    for (int i = 0; i < count(trials); ++i) {
        fine.nodes[i] = trials[i].node;
        fine.motion[i].velocity = state.motion[i].velocity - state.targetMotion[i].velocity;
        fine.jolts[i] = trials[i].jolt;
    }
    tissue.response.joltMemory = 1;
    StepReport report;
    for (int part = 0; part < parts; ++part) {
        report = solver.step(tissue, RateStencil(TimeScheme::BackwardEuler, stepTime / parts), tolerances, fine);
        if (report.outcome != StepReport::Outcome::Converged) return report;
    }
    for (int i = 0; i < count(trials); ++i) trials[i].node = fine.nodes[i];
    state.advance(tissue.supports, trials, stencil);
    return report;
}

/// Tries the whole step, and then ever more parts. A muscle that fails in all of them has wound itself into a knot: it
/// is laid back on its targets, and loses its swing. Only one that fails from there too is reported.
template <class Solver, class Tissue>
[[nodiscard]] StepReport stepOrSplit(Solver& solver, const Tissue& tissue, const RateStencil& stencil, double stepTime,
                                     const NewtonTolerances& tolerances, NodeState& state) {
    constexpr int kMostParts = 64;
    for (std::array<bool, kBatch> isLaidBack{};;) {
        StepReport report = solver.step(tissue, stencil, tolerances, state);
        for (int parts = 4; parts <= kMostParts && report.outcome != StepReport::Outcome::Converged; parts *= 4)
            report = stepInParts(solver, tissue, stencil, stepTime, parts, tolerances, state);
        if (report.outcome == StepReport::Outcome::Converged || isLaidBack[report.failedLane]) return report;
        isLaidBack[report.failedLane] = true;
        state.layOnTargets(report.failedLane);
    }
}

}  // namespace sinew
