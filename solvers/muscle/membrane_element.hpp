/// A constant-strain triangle: incompressible neo-Hookean, with one family of fibres. With C the surface's
/// Cauchy-Green tensor and l the stretch along the fibre, the energy per rest volume is
///     mu / 2 (tr C + 1 / det C - 3) + E / 2 (l / l0 - 1)^2,
/// where 1 / det C is the squared thickness ratio at constant volume. Activation lowers the rest stretch l0.
#pragma once

#include "solvers/muscle/beam_element.hpp"

namespace sinew {

using Corners = std::array<Vec3s, 3>;

/// What becomes of a unit length along the fibre, and of one across it.
struct Deformation {
    Vec3s along = Vec3s::Zero();
    Vec3s athwart = Vec3s::Zero();
};

struct MembraneElement {
    Triangle nodes{};
    std::array<Doubles, 3> along{};    ///< the shape functions' slopes along the fibre [1/m]
    std::array<Doubles, 3> athwart{};  ///< and across it
    Doubles volume = 0;                ///< [m^3]
    Doubles shearModulus = 0;          ///< mu [Pa]
    Doubles fibreModulus = 0;          ///< E [Pa]
    Doubles stiffening = 0;            ///< of the fibre in tension, as in BeamMaterial
    Doubles fibreRestStretch = 1;
    Deformation shift;  ///< added to the nodes' deformation, which moves the element's unloaded shape

    [[nodiscard]] Deformation deformationOf(const Corners& corners) const {
        const Vec3s first = corners[1] - corners[0];
        const Vec3s second = corners[2] - corners[0];
        return {first * along[1] + second * along[2], first * athwart[1] + second * athwart[2]};
    }
};

[[nodiscard]] MembraneElement membraneElement(const Triangle& nodes, const Corners& rest, const Vec3s& fibre,
                                              const Doubles& thickness);

/// An element's stress, at one place of its corners.
class MembraneStress {
public:
    MembraneStress(const MembraneElement& element, const Corners& corners);

    [[nodiscard]] Doubles energy() const;  ///< [J]
    [[nodiscard]] Vec3s gradient(int corner) const;
    /// The second derivative by two corners. It leaves out the geometric part of any compressive stress, so the
    /// whole is never indefinite.
    [[nodiscard]] Mat3s stiffness(int row, int column) const;

private:
    const MembraneElement& element_;
    Deformation f_;
    Vec3s c_;       ///< the entries 11, 22 and 12
    Vec3s stress_;  ///< second Piola-Kirchhoff, times the volume; likewise
    Mat3s moduli_;  ///< between those three entries of C
    Doubles leastStress_;
};

}  // namespace sinew
