/// A chain of beam elements, stepped implicitly: M q'' + C q' + K(q) = P, by Newton's method.
#pragma once

#include "solvers/muscle/beam_element.hpp"
#include "solvers/muscle/block_tridiagonal.hpp"
#include "solvers/muscle/node_state.hpp"

namespace sinew {

struct Beam {
    std::vector<BeamElement> elements;
    std::vector<NodeSupport> supports;  ///< one more than elements. Only the ends may be clamped.
    InertialResponse response;
};

/// Holds the scratch space of a solve; one serves any number of beams on one thread.
class BeamSolver {
public:
    /// Advances by one time step. After a failure `state` is left as it was.
    [[nodiscard]] StepReport step(const Beam& beam, const RateStencil& stencil, const NewtonTolerances& tolerances,
                                  NodeState& state);

    /// Moves `nodes` to static equilibrium.
    [[nodiscard]] StepReport settle(const Beam& beam, const NewtonTolerances& tolerances,
                                    std::vector<BeamNodes>& nodes);

    /// Trades the factor of the last solve's matrix for one that is no longer needed.
    void swapFactor(BlockFactor& other) { std::swap(factor_, other); }

private:
    struct Dynamics {
        const RateStencil& stencil;
        const NodeState& state;
    };
    StepReport solve(const Beam& beam, const Dynamics* dynamics, const NewtonTolerances& tolerances);
    void assembleStatics(const Beam& beam);
    void assembleDynamics(const Beam& beam, const Dynamics& dynamics);
    [[nodiscard]] Doubles work() const;
    [[nodiscard]] Doubles limitCorrection(const Beam& beam);
    void move(const Doubles& share);

    std::vector<NodeTrial> trials_;
    int firstFree_ = 0;  ///< the rest are by free node
    BlockTridiagonal matrix_;
    BlockFactor factor_;
    std::vector<Vec6s> force_;
    std::vector<Vec6s> correction_;
};

}  // namespace sinew
