/// What beams and membranes share: nodes tied to moving targets, and the rules of an implicit step.
#pragma once

#include "solvers/dynamics/time_scheme.hpp"
#include "solvers/muscle/node.hpp"

namespace sinew {

/// What acts on one node during a step.
struct NodeSupport {
    BeamNodes target;
    bool clamped = false;                    ///< the node is the target
    Vec6s load = Vec6s::Zero();              ///< in world space
    Isotropic stiffness{};                   ///< of the tie to the target [N/m, N m/rad]
    Isotropic damping{};                     ///< on the velocity relative to the target's [N s/m, N m s/rad]
    Mat3s contactStiffness = Mat3s::Zero();  ///< a further tie to the target, along contact normals [N/m]
};

/// How much of their targets' acceleration the nodes feel.
struct InertialResponse {
    Jiggle<double> jiggle{};
    double joltMemory = 0;  ///< the share of the last step's jolt that is still felt
};

/// A node's target over the coming step, and the node's own place in Newton's method.
struct NodeTrial {
    BeamNodes node;
    Vec6s targetChange;
    Vec6s targetVelocity;
    Vec6s jolt;
    Vec6s unfelt;  ///< the part of the target's acceleration that the node's mass does not resist
};

struct NodeState {
    std::vector<BeamNodes> nodes;
    std::vector<BeamNodes> targets;  ///< as they were at the last step
    std::vector<MotionHistory<Vec6s>> motion;
    std::vector<MotionHistory<Vec6s>> targetMotion;
    std::vector<Vec6s> jolts;  ///< the targets' accelerations, smoothed over time

    /// On the targets, and travelling at `velocity` [m/s] in steps of `step` [s].
    [[nodiscard]] static NodeState onTargets(std::span<const NodeSupport> supports, const Vec3& velocity, double step);

    /// The first guess rides along with the targets, so that a limb's own motion costs Newton nothing.
    void predict(std::span<const NodeSupport> supports, const InertialResponse& response, const RateStencil& stencil,
                 std::vector<NodeTrial>& trials) const;
    void advance(std::span<const NodeSupport> supports, std::span<const NodeTrial> solved, const RateStencil& stencil);
    /// Amends the step just taken by a further move of one node.
    void correct(int node, const Vec6s& move, const RateStencil& stencil);
    /// Puts one lane's nodes on their targets, moving as those do.
    void layOnTargets(int lane);
    /// Draws back a muscle that has swung farther from its targets than a third of its length, as no fascia would let
    /// it.
    void restrain();
};

struct NewtonTolerances {
    /// Newton stops after a correction this small, in radians and in strain. The error left is about its square.
    double correction = 0.03;
    double move = 1e-4;          ///< a membrane also stops once no node moves farther, whatever its slivers do [m]
    int newtonIterations = 200;  ///< most steps take one; a wrinkle that snaps through takes dozens
};

/// Keeps Newton's method from cycling. If the force now pushes back along the last correction, that overshot; returns
/// the share of it to take back, by the secant rule, or 0. The arguments are force times correction, before and after.
[[nodiscard]] inline Doubles overshoot(const Doubles& workBefore, const Doubles& workAfter) {
    return select((workBefore > 0) & (workAfter < -0.5 * workBefore), min(workAfter / (workAfter - workBefore), 0.8),
                  0);
}

/// Each lane takes its own Newton iterations, and rests once it has converged.
struct StepReport {
    enum class Outcome { Converged, NotFinite, NewtonStalled };
    Outcome outcome = Outcome::Converged;
    int failedLane = 0;
    Doubles solves = 0;

    /// Records `failure` if any lane has it.
    bool fails(const Doubles::Mask& lanes, Outcome failure) {
        if (!any(lanes)) return false;
        while (lanes[failedLane] == 0) ++failedLane;
        outcome = failure;
        return true;
    }
};

}  // namespace sinew
