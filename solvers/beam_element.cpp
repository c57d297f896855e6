#include "solvers/beam_element.hpp"

namespace sinew {
namespace {

struct Kinematics {
    Vec3 chord;  ///< from a to b, in world space
    Vec3 turn;   ///< from a's frame to b's, in the section's frame
    Mat3 midFrame;
};

Kinematics kinematics(const BeamNode& a, const BeamNode& b) {
    const double sign = a.frame.dot(b.frame) < 0 ? -1.0 : 1.0;
    const Quat middle(Eigen::Vector4d((a.frame.coeffs() + sign * b.frame.coeffs()).normalized()));
    return {b.position - a.position, toRotationVector(a.frame.conjugate() * b.frame), middle.toRotationMatrix()};
}

Vec3 stretchStrain(const BeamElement& element, const Kinematics& k) {
    return k.midFrame.transpose() * k.chord / element.restLength - element.restStretch;
}

Vec3 bendingStrain(const BeamElement& element, const Kinematics& k) {
    return k.turn / element.restLength - element.restCurvature;
}

/// The exponential law acts in tension; compression follows Hooke's law, with the same slope at zero.
bool stiffens(const BeamElement& element, double load) { return element.stiffening > 0 && load > 0; }

}  // namespace

BeamNode BeamNode::moved(const Vec6& change) const {
    return {position + change.head<3>(), (fromRotationVector(change.tail<3>()) * frame).normalized()};
}

Vec6 BeamNode::changeFrom(const BeamNode& from) const {
    Vec6 change;
    change << position - from.position, toRotationVector(frame * from.frame.conjugate());
    return change;
}

BeamElement ellipticalElement(double length, double wide, double narrow, const BeamMaterial& material) {
    constexpr double kShearCoefficient = 0.9;  // of a round section of nearly incompressible material
    const double area = kPi * wide * narrow;
    const double aboutWide = area * narrow * narrow / 4;
    const double aboutNarrow = area * wide * wide / 4;
    const double torsion = 4 * aboutWide * aboutNarrow / (aboutWide + aboutNarrow);
    const double shear = kShearCoefficient * material.shearModulus * area;
    return {.restLength = length,
            .forceStiffness = {material.youngsModulus * area, shear, shear},
            .momentStiffness = {material.shearModulus * torsion, material.youngsModulus * aboutWide,
                                material.youngsModulus * aboutNarrow},
            .stiffening = material.stiffening,
            .mass = material.density * area * length,
            .rotaryInertia = material.density * length * (aboutWide + aboutNarrow) / 2};
}

void setRestShape(BeamElement& element, const BeamNode& a, const BeamNode& b) {
    const Kinematics k = kinematics(a, b);
    element.restStretch = k.midFrame.transpose() * k.chord / element.restLength;
    element.restCurvature = k.turn / element.restLength;
}

AxialResponse axialResponse(const BeamElement& element, double tension) {
    const double stiffness = element.forceStiffness.x();
    if (!stiffens(element, tension)) return {tension / stiffness, 1 / stiffness};
    return {std::log1p(element.stiffening * tension / stiffness) / element.stiffening,
            1 / (stiffness + element.stiffening * tension)};
}

double elasticEnergy(const BeamElement& element, const BeamNode& a, const BeamNode& b) {
    const Kinematics k = kinematics(a, b);
    const Vec3 stretch = stretchStrain(element, k);
    Vec3 halfSquares = stretch.cwiseAbs2() / 2;
    if (stiffens(element, stretch.x())) {
        const double exponent = element.stiffening * stretch.x();
        halfSquares.x() = (std::expm1(exponent) - exponent) / (element.stiffening * element.stiffening);
    }
    return element.restLength * (element.forceStiffness.dot(halfSquares) +
                                 element.momentStiffness.dot(bendingStrain(element, k).cwiseAbs2()) / 2);
}

ElementGradient elasticGradient(const BeamElement& element, const BeamNode& a, const BeamNode& b,
                                ElementStiffness* stiffness) {
    const Kinematics k = kinematics(a, b);
    Vec3 stretch = stretchStrain(element, k);
    Vec3 tangentModuli = element.forceStiffness;
    if (stiffens(element, stretch.x())) {
        const double growth = std::expm1(element.stiffening * stretch.x());
        stretch.x() = growth / element.stiffening;
        tangentModuli.x() *= 1 + growth;
    }
    const Vec3 force = k.midFrame * element.forceStiffness.cwiseProduct(stretch);
    const Vec3 sectionMoment = element.momentStiffness.cwiseProduct(bendingStrain(element, k));

    // The two factors come from differentiating the geodesic between the frames; both are smooth at zero angle.
    const double angle = std::max(k.turn.norm(), 1e-6);
    const double tangent = std::tan(angle / 4);
    const double acrossGain = angle * (1 + tangent * tangent) / (4 * tangent);  // (angle / 2) / sin(angle / 2)
    const Vec3 along = k.turn * (k.turn.dot(sectionMoment) / (angle * angle));
    const Vec3 leverMoment = force.cross(k.chord) / 2;
    const Vec3 moment = k.midFrame * (along + acrossGain * (sectionMoment - along)) +
                        (tangent / angle) * (k.midFrame * k.turn).cross(leverMoment);

    if (stiffness != nullptr) {
        const Mat3 axial = k.midFrame * (tangentModuli / element.restLength).asDiagonal() * k.midFrame.transpose();
        const Mat3 bending =
            k.midFrame * (element.momentStiffness / element.restLength).asDiagonal() * k.midFrame.transpose();
        const Mat3 lever = skew(k.chord);
        const Mat3 moveTurn = (axial * lever - skew(force)) / 2;
        const Mat3 outer = force * k.chord.transpose();
        const Mat3 turnTurn = (lever.transpose() * axial * lever + (outer + outer.transpose()) / 2 -
                               force.dot(k.chord) * Mat3::Identity()) /
                              4;
        stiffness->aa << axial, -moveTurn, -moveTurn.transpose(), turnTurn + bending;
        stiffness->ab << -axial, -moveTurn, moveTurn.transpose(), turnTurn - bending;
        stiffness->bb << axial, moveTurn, moveTurn.transpose(), turnTurn + bending;
    }
    ElementGradient gradient;
    gradient.a << -force, leverMoment - moment;
    gradient.b << force, leverMoment + moment;
    return gradient;
}

}  // namespace sinew
