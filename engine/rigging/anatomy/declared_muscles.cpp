#include "engine/rigging/anatomy/declared_muscles.hpp"

#include "engine/core/error.hpp"
#include "engine/core/text.hpp"
#include "engine/rigging/skinning/skinning.hpp"

namespace sinew {
namespace {

struct Pin {
    int joint;
    Vec3 position;
};

int jointNamed(const Skeleton& skeleton, const std::string& name) {
    const auto found = std::ranges::find(skeleton, name, &Joint::name);
    return found == skeleton.end() ? -1 : static_cast<int>(found - skeleton.begin());
}

Pin pinOf(const Character& character, const DeclaredMuscle& muscle, const Attachment& attachment) {
    Pin pin{jointNamed(character.skeleton, attachment.joint),
            character.space.fromFile(Vec3(attachment.position.data()))};
    std::vector<std::string> names;
    for (const Joint& joint : character.skeleton) names.push_back(joint.name);
    if (pin.joint < 0)
        throw Error("{}: muscle \"{}\": there is no joint \"{}\".{} `sinew info` lists the joints.", muscle.place.text,
                    muscle.name, excerpt(attachment.joint), didYouMean(attachment.joint, names));
    const Box3 bounds = boundsOf(character.surface.points).cast<double>();
    if (bounds.exteriorDistance(pin.position) > 0.25 * bounds.diagonal().norm())
        throw Error(
            "{}: muscle \"{}\": its point on \"{}\" is far outside the character. Give it in the units that `sinew "
            "info` shows.",
            muscle.place.text, muscle.name, attachment.joint);
    return pin;
}

/// In the plane between the joints that are named as pairs, or else in X about the first joint.
std::vector<Pin> mirroredPins(const Skeleton& skeleton, std::vector<Pin> pins) {
    Vec3 normal = Vec3::Zero();
    Vec3 centre = skeleton[0].position();
    for (const Joint& joint : skeleton) {
        const int twin = jointNamed(skeleton, mirroredName(joint.name));
        if (twin < 0 || (skeleton[twin].position() - joint.position()).norm() <= normal.norm()) continue;
        normal = skeleton[twin].position() - joint.position();
        centre = joint.position() + normal / 2;
    }
    normal = normal.isZero() ? Vec3::UnitX() : normal.normalized();
    const auto reflected = [&](const Vec3& point) { return Vec3(point - 2 * normal.dot(point - centre) * normal); };
    for (Pin& pin : pins) {
        const Vec3 opposite = reflected(skeleton[pin.joint].position());
        int twin = jointNamed(skeleton, mirroredName(skeleton[pin.joint].name));
        for (int j = 0, named = twin; named < 0 && j < count(skeleton); ++j)
            if ((skeleton[j].position() - opposite).norm() <
                (skeleton[twin < 0 ? pin.joint : twin].position() - opposite).norm() - 1e-6)
                twin = j;
        pin = {twin < 0 ? pin.joint : twin, reflected(pin.position)};
    }
    return pins;
}

Fibre fibreThrough(const Figure& figure, const DeclaredMuscle& muscle, std::span<const Pin> pins) {
    constexpr double kTendonShare = 0.22;  // of the belly's radius
    std::vector<Vec3> points;
    std::vector<double> arcs;
    for (const Pin& pin : pins) {
        arcs.push_back(points.empty() ? 0 : arcs.back() + (pin.position - points.back()).norm() + 1e-12);
        points.push_back(pin.position);
    }
    const double radius = muscle.radius * figure.character.space.metresPerUnit;
    if (radius > arcs.back() / 2 || radius < arcs.back() / 1000)
        throw Error(
            "{}: muscle \"{}\": it is {:.3g} long, so its radius cannot be {:.3g}. Give a radius from a thousandth to "
            "a half of its length.",
            muscle.place.text, muscle.name, arcs.back() * muscle.radius / radius, muscle.radius);
    Fibre fibre(kBeamNodes);
    for (int i = 0, span = 0; i < kBeamNodes; ++i) {
        const double along = i / (kBeamNodes - 1.0);
        while (span + 2 < count(pins) && along * arcs.back() > arcs[span + 1]) ++span;
        const double t = std::min((along * arcs.back() - arcs[span]) / (arcs[span + 1] - arcs[span]), 1.0);
        const double inBelly = std::clamp((along - muscle.belly[0]) / (muscle.belly[1] - muscle.belly[0]), 0.0, 1.0);
        const double fullness = std::pow(std::max(std::sin(kPi * inBelly), 0.0), 0.7);
        LayoutNode& node = fibre[i];
        node.position = splineAt(points, span + t);
        node.radii = radius * mix(kTendonShare, 1.0, fullness) * Vec2(muscle.flatness, 1) / std::sqrt(muscle.flatness);
        node.belly = smoothstep(0.0, 0.5, fullness);
        // A flat muscle lies along the skin above it.
        node.wideAxis = (points[span + 1] - points[span])
                            .cross(figure.skin.nearest(node.position.cast<float>()).normal.cast<double>());
        // The bone that it leaves carries it as far as the joint.
        const Skeleton& skeleton = figure.character.skeleton;
        const int distal =
            isWithin(skeleton, pins[span].joint, pins[span + 1].joint) ? pins[span].joint : pins[span + 1].joint;
        const double crossing =
            std::clamp(segmentFraction(skeleton[distal].position(), points[span], points[span + 1]), 0.1, 0.9);
        const auto share = static_cast<float>(smoothstep(crossing - 0.1, crossing + 0.1, t));
        node.influences = figure.deformJoints.spreadTwist(
            node.position, std::array{Influence{pins[span].joint, 1 - share}, Influence{pins[span + 1].joint, share}});
    }
    return fibre;
}

}  // namespace

std::vector<MuscleLayout> layOutDeclared(const Figure& figure, const DeclaredMuscle& declared) {
    std::vector<Pin> pins{pinOf(figure.character, declared, declared.origin)};
    for (const Attachment& via : declared.via) pins.push_back(pinOf(figure.character, declared, via));
    pins.push_back(pinOf(figure.character, declared, declared.insertion));
    std::vector<MuscleLayout> layouts{{declared.name, {fibreThrough(figure, declared, pins)}}};
    if (!declared.mirror) return layouts;
    const std::string twin = mirroredName(declared.name);
    layouts.push_back({twin.empty() ? declared.name + "_mirror" : twin,
                       {fibreThrough(figure, declared, mirroredPins(figure.character.skeleton, pins))}});
    return layouts;
}

}  // namespace sinew
