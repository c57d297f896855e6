#include "engine/rigging/relief_rig.hpp"

#include <map>
#include <numeric>

#include "engine/content/species.hpp"
#include "engine/core/alongside.hpp"
#include "engine/rigging/flesh/underlay.hpp"
#include "engine/rigging/skinning/skinning.hpp"

namespace sinew {
namespace {

/// The row that `outer` gives over the rows of `inner`.
std::vector<Influence> composed(std::span<const Influence> outer, const Weights& inner) {
    std::vector<Influence> row;
    for (const auto& [index, weight] : outer)
        for (const Influence& each : inner[index]) row.push_back({each.joint, each.weight * weight});
    return row.empty() ? std::vector<Influence>{{0, 0}} : tidyInfluences(row);
}

/// Without what is narrower than `width` [m], and not shrunken: what the blur takes is blurred and given back.
std::vector<Vec3f> smoothed(const TriangleMesh& mesh, float width, const BendMetric& metric) {
    const SurfaceBlur blur(mesh, width, 0, metric);
    std::vector<Vec3f> points = blur.blurred(mesh.points);
    std::vector<Vec3f> lost(points.size());
    for (int p = 0; p < count(points); ++p) lost[p] = mesh.points[p] - points[p];
    lost = blur.blurred(std::move(lost));
    // Points keep their places along the surface, which the blur does not.
    const std::vector<Vec3f> normals = pointNormals(points, mesh.triangles);
    for (int p = 0; p < count(points); ++p)
        points[p] = mesh.points[p] + normals[p] * normals[p].dot(points[p] + lost[p] - mesh.points[p]);
    return points;
}

/// A slender part has narrow forms, which run along it. A hide shows none.
BendMetric limbMetric(const TriangleMesh& rendered, std::span<const int> skinTriangles, float size) {
    constexpr float kBendLength = 0.06F;    // [adult m]; the way around a forearm counts double
    constexpr float kNormalWidth = 0.014F;  // [adult m]; a navel or a nipple does not count
    TriangleMesh mesh{rendered.points, {}};
    for (const int t : skinTriangles) mesh.triangles.push_back(rendered.triangles[t]);
    BendMetric metric{SurfaceBlur(mesh, kNormalWidth * size).blurred(pointNormals(mesh.points, mesh.triangles))};
    for (Vec3f& bend : metric.bends) bend *= kBendLength * size;
    return metric;
}

std::vector<float> hemsOf(std::span<const Vec3f> points, const TriangleMesh& rendered, std::span<const int> triangles,
                          float size) {
    constexpr float kBareHem = 0.015F;  // [adult m]
    constexpr float kHemWidth = 0.04F;
    std::map<std::pair<int, int>, int> uses;
    for (const int t : triangles)
        for (int c = 0; c < 3; ++c) ++uses[std::minmax(rendered.triangles[t][c], rendered.triangles[t][(c + 1) % 3])];
    std::vector<Vec3f> rim;
    for (const auto& [edge, used] : uses)
        for (int k = 0; k < 3 && used == 1; ++k)
            rim.push_back(mix(rendered.points[edge.first], rendered.points[edge.second], static_cast<float>(k) / 2));
    std::vector<float> hems(points.size(), 1.0F);
    if (rim.empty()) return hems;
    const TriangleTree tree = TriangleTree::ofPoints(std::move(rim));
    for (int p = 0; p < count(points); ++p)
        if (const auto hit = tree.nearestWithin(points[p], kHemWidth * size))
            hems[p] = smoothstep(kBareHem, kHemWidth, std::abs(hit->distance) / size);
    return hems;
}

/// Nothing but for a shoulder blade or a kneecap.
std::optional<BoneTent::Shape> tentShapeOf(const Figure& figure, const Bone& bone) {
    // [adult m]
    constexpr float kBladeStep = 0.016F;
    constexpr float kBladeRim = 0.02F;
    constexpr float kBladeReach = 0.07F;
    constexpr float kBladeRoot = 0.125F;  // from the shoulder, where the deltoid and the trapezius cover it
    constexpr float kKneecapStep = 0.0025F;
    constexpr float kKneecapRim = 0.009F;
    constexpr float kKneecapReach = 0.045F;
    const auto size = static_cast<float>(figure.size);
    for (const LimbType type : {LimbType::Arm, LimbType::Leg}) {
        for (const Side side : kSides) {
            const DeformJoints::LimbJoints& limb = figure.deformJoints.limb(type, side);
            if (std::ranges::count(bone.influences, limb.sesamoid, &Influence::joint) == 0) continue;
            if (std::holds_alternative<SesamoidBone>(limb.chain->derivedBone))
                return BoneTent::Shape{kKneecapStep * size, kKneecapRim * size, kKneecapReach * size};
            if (std::holds_alternative<SlidingBone>(limb.chain->derivedBone))
                return BoneTent::Shape{kBladeStep * size, kBladeRim * size, kBladeReach * size,
                                       figure.jointPosition(limb.joints.upper).cast<float>(), kBladeRoot * size};
        }
    }
    return std::nullopt;
}

}  // namespace

std::shared_ptr<const ReliefRig> ReliefRig::build(const Body& body, const TriangleMesh& rendered,
                                                  std::span<const int> skinTriangles,
                                                  std::span<const WrapPlace> places) {
    // [adult m]
    constexpr float kFineEdge = 0.0065F;
    constexpr float kSkinSmoothing = 0.035F;
    constexpr float kHideSmoothing = 0.014F;
    const Figure& figure = body.figure;
    if (body.flesh->isEmpty() || (body.unedited->muscles.empty() && body.unedited->bones.empty())) return nullptr;
    Weights onCharacter;
    for (int p = 0; p < count(rendered.points); ++p) {
        std::vector<Influence> row{{p, 1}};
        if (!places.empty())
            row = {{places[p].corners[0], places[p].weights[0]},
                   {places[p].corners[1], places[p].weights[1]},
                   {places[p].corners[2], places[p].weights[2]}};
        onCharacter.push(row);
    }
    std::vector<int> triangles;
    std::ranges::copy_if(skinTriangles, std::back_inserter(triangles), [&](int t) {
        return std::ranges::any_of(rendered.triangles[t],
                                   [&](int p) { return weightedSum(onCharacter[p], body.skin->freedom) > 0; });
    });
    if (triangles.empty()) return nullptr;

    const auto size = static_cast<float>(figure.size * figure.species->reliefScale);
    auto rig = std::make_shared<ReliefRig>();
    const BendMetric metric = figure.species->wallDepth ? BendMetric() : limbMetric(rendered, skinTriangles, size);
    rig->fine = Tessellation(rendered, triangles, kFineEdge * size, metric);
    const TriangleMesh& mesh = rig->fine.mesh;
    BendMetric fineMetric;
    for (int p = 0; p < count(mesh.points) && !metric.bends.empty(); ++p)
        fineMetric.bends.push_back(weightedSum(rig->fine.sources[p], metric.bends));
    auto fascia = alongside([&] { return Fascia(mesh, size, fineMetric); });
    rig->size = size;
    rig->hems = hemsOf(mesh.points, rendered, skinTriangles, size);
    rig->areas = pointAreas(mesh.points, mesh.triangles);
    rig->renderedAreas = pointAreas(rendered.points, rendered.triangles);
    rig->renderedFans = TriangleFans(rendered);
    rig->fineFans = TriangleFans(mesh);
    Weights weights;
    std::vector<Vec3f> centres;
    for (int p = 0; p < count(mesh.points); ++p) {
        const std::vector<Influence> sources = composed(rig->fine.sources[p], onCharacter);
        weights.push(composed(sources, figure.weights));
        centres.push_back(weightedSum(sources, figure.centres));
        rig->onBoundary.push(composed(sources, body.flesh->boundary.interpolation));
    }
    std::vector<int> all(centres.size());
    std::iota(all.begin(), all.end(), 0);
    // Depths from the skin itself would hold its facets and its modelled forms, and the relief would undo those. It
    // would even turn over a furrow as wide as the spine's, unless it is a hide's, which is not heightened.
    const float smoothing = figure.species->wallDepth ? kHideSmoothing : kSkinSmoothing;
    rig->smoothPoints = smoothed(mesh, smoothing * size, fineMetric);
    rig->smoothNormals = pointNormals(rig->smoothPoints, mesh.triangles);
    for (int b = 0; const Bone& bone : body.anatomy.bones) {
        if (const auto shape = tentShapeOf(figure, bone))
            rig->tents.emplace_back(b, BoneTent(bone.mesh.points, *shape, rig->smoothPoints, rig->smoothNormals));
        ++b;
    }
    rig->bound = BoundPoints(rig->smoothPoints, weights, centres, all);
    rig->split = HeightSplit(rendered, triangles, rig->fine);
    rig->fascia = fascia.get();
    return rig;
}

ReliefProbe ReliefRig::probe(const Body& body, const ReliefProbe* before) const {
    constexpr float kReliefSliding = 0.024F;  // [adult m]
    const auto adult = static_cast<float>(body.figure.size);
    const std::vector<TubeSection> rest = body.anatomy.restSectionsWithCores();
    ReliefProbe found{{smoothPoints, smoothNormals, body.underlay->shownShapes(rest), kAnatomyReach * adult,
                       kReliefSliding * adult, before != nullptr ? &before->anatomy : nullptr},
                      {},
                      {}};
    for (const Cord& cord : body.underlay->cords)
        found.cords.emplace_back(cord, rest, smoothPoints, smoothNormals, adult);
    for (const Muscle& muscle : body.anatomy.muscles) found.crowns.emplace_back(muscle, adult);
    return found;
}

}  // namespace sinew
