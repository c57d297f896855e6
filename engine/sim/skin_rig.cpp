#include "engine/sim/skin_rig.hpp"

namespace sinew {
namespace {

std::vector<float> freedomOf(const Figure& figure) {
    const Character& character = figure.character;
    const Humanoid& humanoid = figure.humanoid;
    const std::array extremities{humanoid.head, humanoid.arms[kLeft].end, humanoid.arms[kRight].end,
                                 humanoid.legs[kLeft].end, humanoid.legs[kRight].end};
    std::vector<float> freedom(character.surface.points.size(), 0.0F);
    for (int p = 0; p < count(freedom); ++p) {
        if (!figure.isSkin[p] || character.skeleton.empty()) continue;
        float held = 0;
        for (const Influence& influence : character.weights[p])
            if (std::ranges::any_of(extremities,
                                    [&](int end) { return isWithin(character.skeleton, influence.joint, end); }))
                held += influence.weight;
        freedom[p] = smoothstep(0.9F, 0.3F, held);
    }
    return freedom;
}

/// The nearest tubes that lie beneath the point. One across a gap, as from the trunk to an arm, faces the wrong way.
std::array<SkinTie, kTiesPerPoint> findTies(const Anatomy& anatomy, std::span<const Box3f> bounds, const Vec3f& point,
                                            const Vec3f& normal, float size) {
    const float reach = 0.04F * size;
    const float falloff = 0.006F * size;
    std::vector<SkinTie> found;
    for (int t = 0; t < count(anatomy.tubes); ++t) {
        if (bounds[t].exteriorDistance(point) > reach) continue;
        const TubeRange& tube = anatomy.tubes[t];
        const int start = tubeDistance(tube.of(anatomy.restSections), point).element;
        const TubeDistance hit = tubeDistance(tube.of(anatomy.restSections), point, start);
        const float facing = smoothstep(0.2F, 0.7F, hit.normal.dot(normal));
        const float girth =
            std::sqrt(anatomy.restSections[tube.first + hit.element + (hit.fraction > 0.5F ? 1 : 0)].radii.prod());
        const float weight = facing * std::exp(-std::max(hit.distance, 0.0F) / falloff) *
                             smoothstep(reach, reach / 2, hit.distance) * smoothstep(0.0F, 0.008F * size, girth);
        if (weight > 0) found.push_back({t, start, hit.distance, weight});
    }
    std::ranges::stable_sort(found, std::greater(), &SkinTie::weight);
    found.resize(kTiesPerPoint);
    float total = std::exp(-0.7F * reach / falloff);  // with nothing this near, the skin rides on its bones
    for (const SkinTie& tie : found) total += tie.weight;
    std::array<SkinTie, kTiesPerPoint> ties;
    for (int k = 0; k < kTiesPerPoint; ++k)
        ties[k] = {found[k].tube, found[k].element, found[k].restDistance, found[k].weight / total};
    return ties;
}

}  // namespace

SkinRig::SkinRig(const Figure& figure, const Anatomy& anatomy) {
    const TriangleMesh& surface = figure.character.surface;
    const std::vector<float> surfaceFreedom = freedomOf(figure);
    const std::vector<Vec3f> surfaceNormals = pointNormals(surface.points, surface.triangles);
    std::vector<int> clothPoints(surface.points.size(), -1);
    const auto include = [&](int p) {
        if (clothPoints[p] < 0) {
            clothPoints[p] = count(points);
            points.push_back(p);
            rest.points.push_back(surface.points[p]);
        }
        return clothPoints[p];
    };
    for (int p = 0; p < count(surface.points); ++p) {
        if (surfaceFreedom[p] == 0) continue;
        include(p);
        normals.push_back(surfaceNormals[p]);
        freedom.push_back(surfaceFreedom[p]);
    }
    for (const Triangle& t : surface.triangles)
        if (std::ranges::any_of(t, [&](int p) { return surfaceFreedom[p] > 0; }))
            rest.triangles.push_back({include(t[0]), include(t[1]), include(t[2])});
    cloth = makeCloth(rest, count(freedom));

    std::vector<Box3f> bounds;
    for (const TubeRange& tube : anatomy.tubes) bounds.push_back(tubeBounds(tube.of(anatomy.restSections)));
    ties.resize(cloth.freeCount);
#pragma omp parallel for schedule(dynamic, 64)
    for (int i = 0; i < cloth.freeCount; ++i)
        ties[i] = findTies(anatomy, bounds, rest.points[i], normals[i], static_cast<float>(figure.size));
}

}  // namespace sinew
