/// A sheet of constant-strain triangles: incompressible neo-Hookean, with one family of fibres. With C the surface's
/// Cauchy-Green tensor and l the stretch along the fibre, the energy per rest volume is
///     mu / 2 (tr C + 1 / det C - 3) + E / 2 (l / l0 - 1)^2,
/// where 1 / det C is the squared thickness ratio at constant volume. Activation lowers the rest stretch l0.
#pragma once

#include "solvers/node_state.hpp"

namespace sinew {

using Corners = Eigen::Matrix3d;  ///< a column for each corner
using Mat9 = Eigen::Matrix<double, 9, 9>;

struct MembraneElement {
    Triangle nodes{};
    Eigen::Matrix<double, 3, 2> gradients;  ///< of the shape functions, along and across the fibre [1/m]
    double volume = 0;                      ///< [m^3]
    double shearModulus = 0;                ///< mu [Pa]
    double fibreModulus = 0;                ///< E [Pa]
    double stiffening = 0;                  ///< of the fibre in tension, as in BeamMaterial
    double fibreRestStretch = 1;
    Corners shifts = Corners::Zero();  ///< added to the nodes' positions, which moves the element's unloaded shape
};

[[nodiscard]] MembraneElement membraneElement(const Triangle& nodes, const Corners& rest, const Vec3& fibre,
                                              double thickness);

[[nodiscard]] double elasticEnergy(const MembraneElement& element, const Corners& corners);  ///< [J]

/// The stiffness leaves out the geometric part of any compressive stress, so it is never indefinite.
[[nodiscard]] Corners elasticGradient(const MembraneElement& element, const Corners& corners,
                                      Mat9* stiffness = nullptr);

/// Nodes have no frames: only the first three unknowns of each support act.
struct Membrane {
    std::vector<MembraneElement> elements;
    std::vector<NodeSupport> supports;
    std::vector<double> masses;  ///< by node [kg]
};

/// Steps a membrane implicitly by Newton's method, with a banded Cholesky factor. Number the nodes so that an
/// element's lie close together.
class MembraneSolver {
public:
    /// After a failure `state` is left as it was.
    [[nodiscard]] StepReport step(const Membrane& membrane, const RateStencil& stencil,
                                  const NewtonTolerances& tolerances, NodeState& state);

private:
    void assemble(const Membrane& membrane, const RateStencil& stencil, const NodeState& state);
    void add(int rowNode, int columnNode, const Mat3& block);

    std::vector<BeamNode> nodes_;
    std::vector<int> unknowns_;  ///< each node's first, or -1 if it is clamped
    Eigen::MatrixXd band_;       ///< entry (k, j) is row j + k of column j
    Eigen::VectorXd force_;
    Eigen::VectorXd correction_;
};

}  // namespace sinew
