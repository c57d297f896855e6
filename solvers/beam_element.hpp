/// Two-node geometrically exact (Simo-Reissner) Timoshenko beam element. Strain is measured in total, from the
/// nodes' current frames, so large rotations do not drift. Stretch and shear are sampled at the midpoint only, which
/// avoids shear locking. Valid while neighbouring nodes differ by less than half a turn.
///
/// A section's X runs along the beam, Y across its wide axis and Z across its narrow one.
#pragma once

#include "solvers/math.hpp"

namespace sinew {

using Vec6 = Eigen::Vector<double, 6>;  ///< a move [m] then a small turn [rad]; or a force [N] then a moment [N m]
using Mat6 = Eigen::Matrix<double, 6, 6>;

struct BeamNode {
    Vec3 position = Vec3::Zero();
    Quat frame = Quat::Identity();

    [[nodiscard]] BeamNode moved(const Vec6& change) const;
    /// The move and turn that lead here from `from`.
    [[nodiscard]] Vec6 changeFrom(const BeamNode& from) const;
};

struct BeamMaterial {
    double youngsModulus;   ///< along the fibre [Pa]
    double shearModulus;    ///< across it [Pa]
    double density;         ///< [kg/m^3]
    double stiffening = 0;  ///< b in stress = E (exp(b strain) - 1) / b; 0 is Hooke's law
};

struct BeamElement {
    double restLength = 1;                ///< [m], > 0
    Vec3 forceStiffness = Vec3::Zero();   ///< EA, kGA, kGA [N]
    Vec3 momentStiffness = Vec3::Zero();  ///< GJ, EI about Y, EI about Z [N m^2]
    Vec3 restStretch = Vec3::UnitX();     ///< the unloaded chord over restLength, in the midpoint's frame
    Vec3 restCurvature = Vec3::Zero();    ///< [rad/m], in the section's frame
    double stiffening = 0;                ///< as in BeamMaterial
    double mass = 0;                      ///< [kg]
    double rotaryInertia = 0;             ///< of the sections about a diameter, averaged over the two [kg m^2]
};

/// An element whose section is an ellipse with half-widths `wide` and `narrow` [m].
[[nodiscard]] BeamElement ellipticalElement(double length, double wide, double narrow, const BeamMaterial& material);

/// Makes `a` and `b` the element's unloaded shape.
void setRestShape(BeamElement& element, const BeamNode& a, const BeamNode& b);

/// The axial strain at which the element carries `tension` [N], and the slope of that curve [1/N].
struct AxialResponse {
    double strain;
    double compliance;
};
[[nodiscard]] AxialResponse axialResponse(const BeamElement& element, double tension);

struct ElementGradient {
    Vec6 a, b;
};

/// Second derivatives with respect to (a, a), (a, b) and (b, b). They include the geometric stiffness of the force
/// and leave out that of the moment, which is small while neighbouring frames are close.
struct ElementStiffness {
    Mat6 aa, ab, bb;
};

[[nodiscard]] double elasticEnergy(const BeamElement& element, const BeamNode& a, const BeamNode& b);  ///< [J]
[[nodiscard]] ElementGradient elasticGradient(const BeamElement& element, const BeamNode& a, const BeamNode& b,
                                              ElementStiffness* stiffness = nullptr);

}  // namespace sinew
