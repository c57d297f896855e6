#include "solvers/node_state.hpp"

namespace sinew {

NodeState NodeState::onTargets(std::span<const NodeSupport> supports, const Vec3& velocity, double step) {
    NodeState state;
    for (const NodeSupport& support : supports) state.nodes.push_back(support.target);
    state.targets = state.nodes;
    Vec6 travel;
    travel << velocity, Vec3::Zero();
    state.motion.assign(state.nodes.size(), MotionHistory<Vec6>::steady(travel, step));
    state.targetMotion = state.motion;
    state.jolts.assign(state.nodes.size(), Vec6::Zero());
    return state;
}

void NodeState::predict(std::span<const NodeSupport> supports, std::vector<BeamNode>& guess) const {
    guess.resize(nodes.size());
    for (int i = 0; i < count(nodes); ++i) {
        const BeamNode& target = supports[i].target;
        const Quat turn = target.frame * targets[i].frame.conjugate();
        guess[i] = supports[i].clamped ? target
                                       : BeamNode{target.position + turn * (nodes[i].position - targets[i].position),
                                                  turn * nodes[i].frame};
    }
}

void NodeState::advance(std::span<const NodeSupport> supports, std::span<const BeamNode> solved,
                        const RateStencil& stencil) {
    for (int i = 0; i < count(nodes); ++i) {
        motion[i].advance(solved[i].changeFrom(nodes[i]), stencil);
        const Vec6 change = supports[i].target.changeFrom(targets[i]);
        jolts[i] = mix(targetMotion[i].accelerationAfter(change, stencil), jolts[i], supports[i].joltMemory);
        targetMotion[i].advance(change, stencil);
        nodes[i] = solved[i];
        targets[i] = supports[i].target;
    }
}

}  // namespace sinew
