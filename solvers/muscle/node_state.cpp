#include "solvers/muscle/node_state.hpp"

namespace sinew {

NodeState NodeState::onTargets(std::span<const NodeSupport> supports, const Vec3& velocity, double step) {
    NodeState state;
    for (const NodeSupport& support : supports) state.nodes.push_back(support.target);
    state.targets = state.nodes;
    state.motion.assign(state.nodes.size(), MotionHistory<Vec6s>::steady({Vec3s::all(velocity), Vec3s::Zero()}, step));
    state.targetMotion = state.motion;
    state.jolts.assign(state.nodes.size(), Vec6s::Zero());
    return state;
}

void NodeState::predict(std::span<const NodeSupport> supports, const InertialResponse& response,
                        const RateStencil& stencil, std::vector<NodeTrial>& trials) const {
    trials.resize(nodes.size());
    inlined([&] {
        for (int i = 0; i < count(nodes); ++i) {
            const BeamNodes& target = supports[i].target;
            const Quats turn = target.frame * targets[i].frame.conjugate();
            NodeTrial& trial = trials[i];
            trial.node = supports[i].clamped
                             ? target
                             : BeamNodes{target.position + turn * (nodes[i].position - targets[i].position),
                                         turn * nodes[i].frame};
            trial.targetChange = {target.position - targets[i].position, RotationVectors(turn).vector};
            trial.targetVelocity = targetMotion[i].velocityAfter(trial.targetChange, stencil);
            const Vec6s carrying = targetMotion[i].accelerationAt(trial.targetVelocity, stencil);
            trial.jolt = mix(carrying, jolts[i], response.joltMemory);
            trial.unfelt = carrying - trial.jolt * response.jiggle.shareOf(trial.jolt.translation.squaredNorm());
        }
    });
}

void NodeState::advance(std::span<const NodeSupport> supports, std::span<const NodeTrial> solved,
                        const RateStencil& stencil) {
    inlined([&] {
        for (int i = 0; i < count(nodes); ++i) {
            motion[i].advance(solved[i].node.changeFrom(nodes[i]), stencil);
            targetMotion[i].advance(solved[i].targetChange, stencil);
            jolts[i] = solved[i].jolt;
            nodes[i] = solved[i].node;
            targets[i] = supports[i].target;
        }
    });
}

void NodeState::correct(int node, const Vec6s& move, const RateStencil& stencil) {
    nodes[node] = nodes[node].moved(move);
    motion[node].change += move;
    motion[node].velocity += move * stencil.current;
    motion[node].velocityChange += move * stencil.current;
}

void NodeState::layOnTargets(int lane) {
    using History = MotionHistory<Vec6s>;
    for (int i = 0; i < count(nodes); ++i) {
        nodes[i].set(lane, targets[i][lane]);
        for (const auto member : {&History::change, &History::velocity, &History::velocityChange}) {
            (motion[i].*member).translation.set(lane, (targetMotion[i].*member).translation[lane]);
            (motion[i].*member).rotation.set(lane, (targetMotion[i].*member).rotation[lane]);
        }
    }
}

void NodeState::restrain() {
    constexpr double kFarthestSwing = 0.33;  // of the muscle's length
    Doubles swing = 1e-30;                   // squared [m^2]
    Doubles length = 0;                      // likewise
    for (int i = 0; i < count(nodes); ++i) {
        swing = max(swing, (nodes[i].position - targets[i].position).squaredNorm());
        length = max(length, (targets[i].position - targets[0].position).squaredNorm());
    }
    if (!any(swing > kFarthestSwing * kFarthestSwing * length)) return;
    const Doubles excess = max(1 - kFarthestSwing * sqrt(length / swing), 0);
    using History = MotionHistory<Vec6s>;
    for (int i = 0; i < count(nodes); ++i) {
        nodes[i].position -= (nodes[i].position - targets[i].position) * excess;
        for (const auto member : {&History::change, &History::velocity, &History::velocityChange})
            motion[i].*member -= (motion[i].*member - targetMotion[i].*member) * excess;
    }
}

}  // namespace sinew
