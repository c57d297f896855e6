/// A chain of beam elements, stepped implicitly: M q'' + C q' + K(q) = P, by Newton's method and GMRES.
#pragma once

#include "solvers/block_tridiagonal.hpp"
#include "solvers/node_state.hpp"

namespace sinew {

struct Beam {
    std::vector<BeamElement> elements;
    std::vector<NodeSupport> supports;  ///< one more than elements
};

/// Holds the scratch space of a solve; one serves any number of beams on one thread.
class BeamSolver {
public:
    /// Advances by one time step. After a failure `state` is left as it was.
    [[nodiscard]] StepReport step(const Beam& beam, const RateStencil& stencil, const NewtonTolerances& tolerances,
                                  NodeState& state);

    /// Moves `nodes` to static equilibrium.
    [[nodiscard]] StepReport settle(const Beam& beam, const NewtonTolerances& tolerances, std::vector<BeamNode>& nodes);

private:
    struct Dynamics {
        const RateStencil& stencil;
        const NodeState& state;
    };
    StepReport solve(const Beam& beam, const Dynamics* dynamics, const NewtonTolerances& tolerances);
    void move(double share);
    void assembleStatics(const Beam& beam);
    void assembleDynamics(const Beam& beam, const Dynamics& dynamics);

    std::vector<BeamNode> nodes_;
    std::vector<Vec6> targetVelocities_;
    std::vector<Vec6> accelerations_;
    BlockTridiagonal matrix_;
    BlockFactor factor_;
    Eigen::VectorXd force_;
    Eigen::VectorXd correction_;
};

}  // namespace sinew
