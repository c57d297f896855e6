#include "solvers/muscle/beam_element.hpp"

namespace sinew {
namespace {

Vec3s stretchOf(const BeamElement& element, const ElementShape& shape) {
    return shape.midFrame.transpose() * shape.chord / element.restLength;
}

Vec3s curvatureOf(const BeamElement& element, const ElementShape& shape) {
    return shape.turn.vector / element.restLength;
}

}  // namespace

BeamElement ellipticalElement(const Doubles& length, const Doubles& wide, const Doubles& narrow,
                              const BeamMaterial& material) {
    constexpr double kShearCoefficient = 0.9;  // of a round section of nearly incompressible material
    const Doubles area = kPi * wide * narrow;
    const Doubles aboutWide = area * narrow * narrow / 4;
    const Doubles aboutNarrow = area * wide * wide / 4;
    const Doubles torsion = 4 * aboutWide * aboutNarrow / (aboutWide + aboutNarrow);
    const Doubles shear = kShearCoefficient * material.shearModulus * area;
    return {.restLength = length,
            .forceStiffness = {material.youngsModulus * area, shear, shear},
            .momentStiffness = {material.shearModulus * torsion, material.youngsModulus * aboutWide,
                                material.youngsModulus * aboutNarrow},
            .stiffening = material.stiffening,
            .mass = Isotropic{area, (aboutWide + aboutNarrow) / 2} * (material.density * length)};
}

void setRestShape(BeamElement& element, const ElementShape& shape) {
    element.restStretch = stretchOf(element, shape);
    element.restCurvature = curvatureOf(element, shape);
}

AxialResponse axialResponse(const BeamElement& element, const Doubles& tension) {
    const Doubles::Mask stiffens = (element.stiffening > 0) & (tension > 0);
    const Doubles compliance = 1 / (element.forceStiffness.x + select(stiffens, element.stiffening * tension, 0));
    return {select(stiffens, -log(element.forceStiffness.x * compliance) / element.stiffening, tension * compliance),
            compliance};
}

Doubles elasticEnergy(const BeamElement& element, const ElementShape& shape) {
    const Vec3s stretch = stretchOf(element, shape) - element.restStretch;
    const Vec3s bend = curvatureOf(element, shape) - element.restCurvature;
    const Vec3s halfSquares{FibreLaw::energy(element.stiffening, stretch.x), square(stretch.y) / 2,
                            square(stretch.z) / 2};
    return element.restLength *
           (element.forceStiffness.dot(halfSquares) + element.momentStiffness.dot(bend.cwiseProduct(bend)) / 2);
}

ElementGradient elasticGradient(const BeamElement& element, const ElementShape& shape) {
    const Vec3s stretch = stretchOf(element, shape) - element.restStretch;
    const FibreLaw law(element.stiffening, stretch.x);
    const Vec3s force = shape.midFrame * element.forceStiffness.cwiseProduct({law.stress, stretch.y, stretch.z});
    const Vec3s sectionMoment =
        element.momentStiffness.cwiseProduct(curvatureOf(element, shape) - element.restCurvature);

    // The two factors come from differentiating the geodesic between the frames; both are smooth at zero angle.
    const auto& [turn, squaredTangent, arcOverTangent] = shape.turn;
    const Doubles acrossGain = arcOverTangent * (1 + squaredTangent);  // (angle / 2) / sin(angle / 2)
    const Vec3s along = turn * (turn.dot(sectionMoment) / max(turn.squaredNorm(), 1e-12));
    const Vec3s leverMoment = force.cross(shape.chord) / 2;
    const Vec3s moment = shape.midFrame * (along + acrossGain * (sectionMoment - along)) +
                         (shape.midFrame * turn).cross(leverMoment) / (4 * arcOverTangent);
    return {{-force, leverMoment - moment}, {force, leverMoment + moment}, law.slope};
}

ElementStiffness elasticStiffness(const BeamElement& element, const ElementShape& shape,
                                  const ElementGradient& gradient) {
    const auto inWorld = [&](const Vec3s& moduli) {
        return (shape.midFrame.scaled(moduli / element.restLength) * shape.midFrame.transpose()).symmetric();
    };
    const Vec3s force = gradient.b.translation / 2;
    const Vec3s lever = shape.chord / 2;
    const Mat3s axial = inWorld(element.forceStiffness.cwiseProduct({gradient.axialSlope, 1, 1}));
    const Mat3s levered = Mat3s{axial.x.cross(lever), axial.y.cross(lever), axial.z.cross(lever)}.transpose();
    const Mat3s outer = Mat3s::outer(force / 2, lever);
    Mat3s rotationRotation =
        Mat3s{levered.x.cross(lever), levered.y.cross(lever), levered.z.cross(lever)} + outer + outer.transpose();
    rotationRotation.addToDiagonal(-force.dot(lever));
    return {axial, levered - Mat3s::skew(force), rotationRotation.symmetric(), inWorld(element.momentStiffness)};
}

}  // namespace sinew
