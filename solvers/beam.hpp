/// A chain of beam elements, stepped implicitly: M q'' + C q' + K(q) = P, by Newton's method and GMRES.
#pragma once

#include "solvers/block_tridiagonal.hpp"
#include "solvers/time_scheme.hpp"

namespace sinew {

/// What acts on one node during a step.
struct NodeSupport {
    BeamNode target;
    bool clamped = false;                ///< the node is the target
    Vec6 load = Vec6::Zero();            ///< in world space
    Vec6 stiffness = Vec6::Zero();       ///< of the tie to the target, per unknown [N/m, N m/rad]
    Vec6 damping = Vec6::Zero();         ///< on the velocity relative to the target's [N s/m, N m s/rad]
    Mat3 contactStiffness = Mat3::Zero();  ///< a further tie to the target, along contact normals [N/m]
};

struct Beam {
    std::vector<BeamElement> elements;
    std::vector<NodeSupport> supports;  ///< one more than elements
};

struct BeamState {
    std::vector<BeamNode> nodes;
    std::vector<BeamNode> targets;  ///< as they were at the last step
    std::vector<MotionHistory<Vec6>> motion;
    std::vector<MotionHistory<Vec6>> targetMotion;

    /// On the beam's targets, and travelling at `velocity` [m/s] in steps of `step` [s].
    [[nodiscard]] static BeamState onTargets(const Beam& beam, const Vec3& velocity, double step);
};

struct BeamTolerances {
    /// Newton stops after a correction this small, in radians and element lengths. The error left is about its square.
    double correction = 0.03;
    int newtonIterations = 40;
    double residual = 1e-6;  ///< the most |b - A dq| / |b| that a GMRES solve may leave
};

struct BeamReport {
    enum class Outcome { Converged, LinearSolveFailed, NewtonStalled };
    Outcome outcome = Outcome::Converged;
    int solves = 0;
    int gmresIterations = 0;
    double worstResidual = 0;
};

/// Holds the scratch space of a solve; one serves any number of beams on one thread.
class BeamSolver {
public:
    /// Advances by one time step. After a failure `state` is left as it was.
    [[nodiscard]] BeamReport step(const Beam& beam, const RateStencil& stencil, const BeamTolerances& tolerances,
                                  BeamState& state);

    /// Moves `nodes` to static equilibrium.
    [[nodiscard]] BeamReport settle(const Beam& beam, const BeamTolerances& tolerances, std::vector<BeamNode>& nodes);

private:
    struct Dynamics {
        const RateStencil& stencil;
        const BeamState& state;
    };
    BeamReport solve(const Beam& beam, const Dynamics* dynamics, const BeamTolerances& tolerances);
    void assembleStatics(const Beam& beam);
    void assembleDynamics(const Beam& beam, const Dynamics& dynamics);

    std::vector<BeamNode> nodes_;
    std::vector<Vec6> targetChanges_;
    std::vector<Vec6> accelerations_;
    BlockTridiagonal matrix_;
    BlockFactor factor_;
    Eigen::VectorXd force_;
    Eigen::VectorXd correction_;
};

}  // namespace sinew
