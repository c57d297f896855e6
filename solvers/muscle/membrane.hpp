/// A sheet of triangles, stepped implicitly by Newton's method with a banded factor.
#pragma once

#include "solvers/muscle/membrane_element.hpp"
#include "solvers/muscle/node_state.hpp"

namespace sinew {

/// Nodes have no frames: only the moves of each support act. Number them so that an element's lie close together.
struct Membrane {
    std::vector<MembraneElement> elements;
    std::vector<NodeSupport> supports;
    std::vector<Doubles> masses;  ///< by node [kg]
    InertialResponse response;
};

class MembraneSolver {
public:
    /// After a failure `state` is left as it was.
    [[nodiscard]] StepReport step(const Membrane& membrane, const RateStencil& stencil,
                                  const NewtonTolerances& tolerances, NodeState& state);

private:
    void number(const Membrane& membrane);
    void assemble(const Membrane& membrane, const RateStencil& stencil, const NodeState& state);
    void solveBanded();
    [[nodiscard]] Doubles largestStrain(const Membrane& membrane) const;
    [[nodiscard]] Doubles work() const;
    void move(const Doubles& share);
    [[nodiscard]] StepReport iterate(const Membrane& membrane, const RateStencil& stencil,
                                     const NewtonTolerances& tolerances, const NodeState& state);
    [[nodiscard]] Mat3s& band(int row, int column) { return band_[column * width_ + row - column]; }

    std::vector<NodeTrial> trials_;
    std::vector<int> rows_;  ///< each node's, or -1 if it is clamped
    int width_ = 0;
    std::vector<Mat3s> band_;  ///< each column, from the diagonal down
    std::vector<Vec3s> force_;
    std::vector<Vec3s> correction_;
};

}  // namespace sinew
