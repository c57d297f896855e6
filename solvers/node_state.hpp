/// What beams and membranes share: nodes tied to moving targets, and the report of an implicit step.
#pragma once

#include "solvers/beam_element.hpp"
#include "solvers/time_scheme.hpp"

namespace sinew {

/// What acts on one node during a step.
struct NodeSupport {
    BeamNode target;
    bool clamped = false;                  ///< the node is the target
    Vec6 load = Vec6::Zero();              ///< in world space
    Vec6 stiffness = Vec6::Zero();         ///< of the tie to the target, per unknown [N/m, N m/rad]
    Vec6 damping = Vec6::Zero();           ///< on the velocity relative to the target's [N s/m, N m s/rad]
    Mat3 contactStiffness = Mat3::Zero();  ///< a further tie to the target, along contact normals [N/m]
    Jiggle jiggle{};
    double joltMemory = 0;  ///< the share of the last step's jolt that is still felt
};

struct NodeState {
    std::vector<BeamNode> nodes;
    std::vector<BeamNode> targets;  ///< as they were at the last step
    std::vector<MotionHistory<Vec6>> motion;
    std::vector<MotionHistory<Vec6>> targetMotion;
    std::vector<Vec6> jolts;  ///< the targets' accelerations, smoothed over time

    /// On the targets, and travelling at `velocity` [m/s] in steps of `step` [s].
    [[nodiscard]] static NodeState onTargets(std::span<const NodeSupport> supports, const Vec3& velocity, double step);

    /// A first guess that rides along with the targets, so that a limb's own motion costs Newton nothing.
    void predict(std::span<const NodeSupport> supports, std::vector<BeamNode>& guess) const;
    /// The acceleration that node `i`'s mass resists, given the new velocities of the node and its target.
    [[nodiscard]] Vec6 feltAcceleration(int i, const NodeSupport& support, const Vec6& velocity,
                                        const Vec6& targetVelocity, const RateStencil& stencil) const {
        const Vec6 carrying = targetMotion[i].accelerationAt(targetVelocity, stencil);
        const Vec6 jolt = mix(carrying, jolts[i], support.joltMemory);
        return motion[i].accelerationAt(velocity, stencil) - carrying +
               support.jiggle.shareOf(jolt.head<3>().squaredNorm()) * jolt;
    }
    void advance(std::span<const NodeSupport> supports, std::span<const BeamNode> solved, const RateStencil& stencil);
};

struct NewtonTolerances {
    /// Newton stops after a correction this small, in radians and in strain. The error left is about its square.
    double correction = 0.03;
    double move = 1e-4;          ///< a membrane also stops once no node moves farther, whatever its slivers do [m]
    int newtonIterations = 200;  ///< most steps take one; a wrinkle that snaps through takes dozens
    double residual = 1e-6;      ///< the most |b - A dq| / |b| that a GMRES solve may leave
};

/// Keeps Newton's method from cycling. If the force now pushes back along the last correction, that overshot; returns
/// the share of it to take back, by the secant rule, or 0. The arguments are force times correction, before and after.
[[nodiscard]] inline double overshoot(double workBefore, double workAfter) {
    return workBefore > 0 && workAfter < -0.5 * workBefore ? std::min(workAfter / (workAfter - workBefore), 0.8) : 0;
}

struct StepReport {
    enum class Outcome { Converged, LinearSolveFailed, NewtonStalled };
    Outcome outcome = Outcome::Converged;
    int solves = 0;
    int gmresIterations = 0;
    double worstResidual = 0;
};

}  // namespace sinew
