/// Two-node geometrically exact (Simo-Reissner) Timoshenko beam element. Strain is measured in total, from the
/// nodes' current frames, so large rotations do not drift. Stretch and shear are sampled at the midpoint only, which
/// avoids shear locking. Valid while neighbouring nodes differ by less than half a turn.
#pragma once

#include "solvers/muscle/node.hpp"

namespace sinew {

struct BeamMaterial {
    Doubles youngsModulus;   ///< along the fibre [Pa]
    Doubles shearModulus;    ///< across it [Pa]
    Doubles density;         ///< [kg/m^3]
    Doubles stiffening = 0;  ///< b in stress = E (exp(b strain) - 1) / b; 0 is Hooke's law
};

struct BeamElement {
    Doubles restLength = 1;                 ///< [m], > 0
    Vec3s forceStiffness = Vec3s::Zero();   ///< EA, kGA, kGA [N]
    Vec3s momentStiffness = Vec3s::Zero();  ///< GJ, EI about Y, EI about Z [N m^2]
    Vec3s restStretch{1, 0, 0};             ///< the unloaded chord over restLength, in the midpoint's frame
    Vec3s restCurvature = Vec3s::Zero();    ///< [rad/m], in the section's frame
    Doubles stiffening = 0;                 ///< as in BeamMaterial
    Isotropic mass{};                       ///< [kg]; and about a diameter, averaged over the two [kg m^2]
};

/// An element whose section is an ellipse with half-widths `wide` and `narrow` [m].
[[nodiscard]] BeamElement ellipticalElement(const Doubles& length, const Doubles& wide, const Doubles& narrow,
                                            const BeamMaterial& material);

/// How an element lies between its nodes.
struct ElementShape {
    Vec3s chord;           ///< from a to b, in world space
    RotationVectors turn;  ///< from a's frame to b's, in the section's frame
    Mat3s midFrame;

    ElementShape(const BeamNodes& a, const BeamNodes& b)
        : chord(b.position - a.position),
          turn(a.frame.conjugate() * b.frame),
          midFrame(a.frame.towards(b.frame, 0.5).matrix()) {}
};

/// Makes `shape` the element's unloaded one.
void setRestShape(BeamElement& element, const ElementShape& shape);

/// The axial strain at which the element carries `tension` [N], and the slope of that curve [1/N].
struct AxialResponse {
    Doubles strain;
    Doubles compliance;
};
[[nodiscard]] AxialResponse axialResponse(const BeamElement& element, const Doubles& tension);

/// Stress over modulus at a strain, and its slope. The exponential law acts in tension; compression follows Hooke's.
struct FibreLaw {
    Doubles stress;
    Doubles slope;

    FibreLaw(const Doubles& stiffening, const Doubles& strain) : stress(strain), slope(1) {
        const Doubles::Mask stiffens = (stiffening > 0) & (strain > 0);
        if (!any(stiffens)) return;
        slope = select(stiffens, exp(stiffening * strain), 1);
        stress = select(stiffens, (slope - 1) / stiffening, strain);
    }
    /// The integral of the stress.
    [[nodiscard]] static Doubles energy(const Doubles& stiffening, const Doubles& strain) {
        return select((stiffening > 0) & (strain > 0), (FibreLaw(stiffening, strain).stress - strain) / stiffening,
                      square(strain) / 2);
    }
};

struct ElementGradient {
    Vec6s a, b;
    Doubles axialSlope;  ///< of the FibreLaw
};

/// The parts of the second derivatives. With respect to (b, b) they are [axial, translationRotation;
/// translationRotation^T, rotationRotation + bending]. Each a among the two changes the sign of its moves, and a single
/// a that of the bending. They include the geometric stiffness of the force and leave out that of the moment, which is
/// small while neighbouring frames are close.
struct ElementStiffness {
    Mat3s axial, translationRotation, rotationRotation, bending;
};

[[nodiscard]] Doubles elasticEnergy(const BeamElement& element, const ElementShape& shape);  ///< [J]
[[nodiscard]] ElementGradient elasticGradient(const BeamElement& element, const ElementShape& shape);
[[nodiscard]] ElementStiffness elasticStiffness(const BeamElement& element, const ElementShape& shape,
                                                const ElementGradient& gradient);

}  // namespace sinew
