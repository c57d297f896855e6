#include "engine/rigging/anatomy/plain_anatomy.hpp"

#include "engine/content/joint_segments.hpp"
#include "engine/core/text.hpp"
#include "engine/rigging/anatomy/fit_check.hpp"
#include "engine/rigging/skinning/skinning.hpp"
#include "solvers/geometry/implicit_solid.hpp"

namespace sinew {
namespace {

/// The stretch of the skeleton that one joint carries.
struct PlainSegment {
    Vec3 start = Vec3::Zero(), end = Vec3::Zero();
    double radius = 0;  ///< of the flesh around its middle [m]; 0 if it lies in none

    [[nodiscard]] Vec3 axis() const { return end - start; }
};

std::optional<double> fleshAlong(const Figure& figure, const Vec3& from, const Vec3& way) {
    const std::optional<SurfaceHit> hit = figure.skin.cast(from.cast<float>(), way.cast<float>());
    return hit && hit->normal.dot(way.cast<float>()) > 0 ? std::optional<double>(hit->distance) : std::nullopt;
}

std::vector<PlainSegment> plainSegments(const Figure& figure) {
    constexpr int kRays = 8;
    const Character& character = figure.character;
    const JointSegments lines(character.skeleton, character.surface.points, character.weights);
    std::vector<bool> movesSkin(character.skeleton.size());
    for (int p = 0; p < character.weights.size(); ++p)
        for (const auto& [joint, weight] : character.weights[p])
            if (figure.isSkin[p] && weight > 0.2F) movesSkin[joint] = true;
    std::vector<PlainSegment> segments(character.skeleton.size());
    for (int j = 0; j < count(segments); ++j) {
        PlainSegment& segment = segments[j];
        segment.start = lines.start(j);
        // Of several branches, the one nearest to their mean is the trunk's.
        Vec3 mean = Vec3::Zero();
        for (const Vec3& end : lines.ends(j)) mean += end / count(lines.ends(j));
        segment.end = std::ranges::min(lines.ends(j), {}, [&](const Vec3& end) { return (end - mean).norm(); });
        if (!movesSkin[j] || segment.axis().norm() < 1e-4 * figure.size) continue;
        std::vector<double> reaches;
        for (int ray = 0; ray < kRays; ++ray) {
            const Vec3 way = frameFrom(segment.axis(), Vec3::UnitY()) *
                             Vec3(0, std::cos(2 * kPi * ray / kRays), std::sin(2 * kPi * ray / kRays));
            // A bone may lie to one side of its flesh.
            const Vec3 middle = (segment.start + segment.end) / 2;
            if (const double width =
                    fleshAlong(figure, middle, way).value_or(0) + fleshAlong(figure, middle, -way).value_or(0);
                width > 0)
                reaches.push_back(width / 2);
        }
        std::ranges::sort(reaches);
        if (count(reaches) > kRays / 2) segment.radius = reaches[reaches.size() / 3];
    }
    return segments;
}

Bone plainBone(const std::string& name, int joint, const PlainSegment& segment) {
    constexpr double kShaft = 0.17;  // of the flesh's radius
    constexpr double kHead = 1.5;    // over the shaft
    constexpr int kCoreSections = 3;
    const double length = segment.axis().norm();
    const double shaft = std::clamp(kShaft * segment.radius, length / 60, length / 5);
    const Vec3 inset = segment.axis() * (kHead * shaft / length);
    const Vec3f middle = ((segment.start + segment.end) / 2).cast<float>();
    std::vector<SolidPart> parts;
    for (const Vec3& end : {Vec3(segment.start + inset), Vec3(segment.end - inset)})
        parts.push_back(
            {SolidPart::Shape::Rod, {middle, end.cast<float>(), middle}, Vec3(shaft, kHead * shaft, 0).cast<float>()});
    Fibre core;
    for (int i = 0; i < kCoreSections; ++i)
        core.push_back({mix(segment.start, segment.end, i / (kCoreSections - 1.0)),
                        segment.axis().unitOrthogonal(),
                        Vec2::Constant(shaft),
                        0,
                        {}});
    return {"bone_" + name,   meshSolid(parts, static_cast<float>(shaft / 2), static_cast<float>(shaft / 4)),
            {{joint, 1}},     {},
            sectionsOf(core), {}};
}

/// Its belly lies along `above`, at `angle` about that from the joint's `hinge`, and its tendon crosses onto `below`.
Fibre plainFibre(const Figure& figure, const PlainSegment& above, const PlainSegment& below, std::array<int, 2> joints,
                 const Vec3& hinge, double angle) {
    constexpr double kInsertion = 0.25;  // of the bone below
    constexpr double kCrossing = 0.8;    // of the muscle's length
    constexpr double kTendon = 0.3;      // of the belly's thickness
    Fibre fibre(kBeamNodes);
    for (int i = 0; i < kBeamNodes; ++i) {
        const double along = i / (kBeamNodes - 1.0);
        const double past = smoothstep(kCrossing - 0.15, kCrossing + 0.15, along);
        const Vec3 centre = along < kCrossing
                                ? mix(above.start, below.start, mix(0.05, 1.0, along / kCrossing))
                                : mix(below.start, below.end, kInsertion * (along - kCrossing) / (1 - kCrossing));
        const Vec3 tangent = mix(Vec3((below.start - above.start).normalized()), Vec3(below.axis().normalized()), past);
        const Quat frame = frameFrom(tangent, hinge) * fromRotationVector(angle * Vec3::UnitX());
        const double usual = mix(above.radius, below.radius, past);
        const double room =
            std::clamp(fleshAlong(figure, centre, frame * Vec3::UnitY()).value_or(usual), usual / 3, 1.6 * usual);
        const double fullness = std::pow(std::sin(kPi * std::min(along / (kCrossing + 0.1), 1.0)) + 1e-9, 0.6);
        const auto share = static_cast<float>(past);
        fibre[i] = {centre + frame * Vec3::UnitY() * room * mix(0.35, 0.58, fullness), frame * Vec3::UnitZ(),
                    Vec2(0.48 * usual, 0.34 * room) * mix(kTendon, 1.0, fullness), smoothstep(0.0, 0.6, fullness),
                    tidyInfluences({{joints[0], 1 - share}, {joints[1], share}})};
    }
    return fibre;
}

}  // namespace

void addPlainAnatomy(const Figure& figure, const TemplateRequest& request, Anatomy& anatomy) {
    constexpr double kThinnestFlesh = 0.018;  // [adult m], in radius, that gets muscles
    constexpr double kShortestBelly = 2;      // in radii
    constexpr std::array kNames{"_left", "_flexor", "_right", "_extensor"};
    const Skeleton& skeleton = figure.character.skeleton;
    const std::vector<PlainSegment> segments = plainSegments(figure);
    std::vector<int> origins(skeleton.size());  // by joint, where the next muscles below it start
    for (int j = 0; j < count(skeleton); ++j) {
        const PlainSegment& below = segments[j];
        const std::string name = safeName(skeleton[j].name);
        if (request.bones && below.radius > 0) anatomy.bones.push_back(plainBone(name, j, below));
        origins[j] = j;
        if (skeleton[j].parent < 0 || !request.muscles) continue;
        const int origin = origins[skeleton[j].parent];
        const PlainSegment& above = segments[origin];
        if (std::min(above.radius, below.radius) < kThinnestFlesh * figure.size) continue;
        const Vec3 axis = below.start - above.start;
        // Short bones, as in a spine, are spanned several at a time.
        if (axis.norm() < kShortestBelly * std::min(above.radius, below.radius)) {
            if (angleBetween(axis, below.axis()) < 45 * kDegree) origins[j] = origin;
            continue;
        }
        const Vec3 bent = axis.normalized().cross(below.axis().normalized());
        const Vec3 hinge = bent.norm() > 0.2                       ? bent
                           : std::abs(axis.normalized().x()) < 0.7 ? Vec3::UnitX()
                                                                   : Vec3::UnitY();
        for (int quarter = 0; quarter < count(kNames); ++quarter) {
            const MuscleLayout placed{name + kNames[quarter],
                                      {plainFibre(figure, above, below, {origin, j}, hinge, quarter * kPi / 2)}};
            MuscleLayout settled = placed;
            keepUnderSkin(figure.skin, request.margin, settled);
            if (checkFit(figure, placed, settled) == FitFault::None &&
                std::ranges::count(anatomy.muscles, placed.name, &Muscle::name) == 0)
                anatomy.add(figure, std::move(settled));
        }
    }
}

}  // namespace sinew
