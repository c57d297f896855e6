#include "engine/rigging/skin/muscle_ties.hpp"

namespace sinew {
namespace {

/// Keeps `ties` the heaviest, in falling order.
void insertTie(MuscleTie tie, MuscleTies& ties) {
    for (MuscleTie& held : ties) {
        const Floats::Mask swaps = tie.weight > held.weight;
        const auto pick = [&](const MuscleTie& a, const MuscleTie& b) {
            return MuscleTie{
                {select(swaps, a.search.first, b.search.first), select(swaps, a.search.last, b.search.last),
                 select(swaps, a.search.start, b.search.start)},
                select(swaps, a.restDistance, b.restDistance),
                select(swaps, a.weight, b.weight)};
        };
        const MuscleTie heavier = pick(tie, held);
        tie = pick(held, tie);
        held = heavier;
    }
}

/// The nearest tubes that lie beneath the points. One across a gap, as from the trunk to an arm, faces the wrong way.
MuscleTies findTies(const Anatomy& anatomy, std::span<const Box3f> bounds, const Vec3fs& points, const Vec3fs& normals,
                    const Floats::Mask& exists, float size) {
    const float reach = 0.04F * size;
    const float falloff = 0.006F * size;
    MuscleTies ties;
    for (int t = 0; t < count(anatomy.tubes); ++t) {
        const Floats::Mask isNear = exists & (squaredGap(points, points, Vec3fs::all(bounds[t].min()),
                                                         Vec3fs::all(bounds[t].max())) <= reach * reach);
        if (!any(isNear)) continue;
        const TubeRange& tube = anatomy.tubes[t];
        const TubeDistance hit = tubeDistance(tube.of(anatomy.restSections), points);
        const Floats presence =
            smoothstep(0.2F, 0.7F, hit.normal.dot(normals)) * smoothstep(reach, reach / 2, hit.distance);
        if (!any(isNear & (presence > 0))) continue;
        const TubeSections<float> nearest =
            gather(tube.of(anatomy.restSections), hit.element + select(hit.fraction > 0.5F, Ints(1), 0));
        const Floats weight =
            presence * smoothstep(0, 0.008F * size, sqrt(nearest.wide * nearest.narrow)) *
            Floats::of([&](int lane) { return std::exp(-std::max(hit.distance[lane], 0.0F) / falloff); });
        insertTie({{tube.first, tube.first + tube.size - 2, tube.first + hit.element},
                   hit.distance,
                   select(isNear, weight, 0)},
                  ties);
    }
    Floats total = std::exp(-0.7F * reach / falloff);  // with nothing this near, the skin rides on its bones
    for (const MuscleTie& tie : ties) total += tie.weight;
    for (MuscleTie& tie : ties) tie.weight /= total;
    return ties;
}

}  // namespace

std::vector<MuscleTies> tieToMuscles(const Anatomy& anatomy, std::span<const Vec3f> points,
                                     std::span<const Vec3f> normals, float size) {
    std::vector<Box3f> bounds;
    for (const TubeRange& tube : anatomy.tubes) bounds.push_back(tubeBounds(tube.of(anatomy.restSections)));
    std::vector<MuscleTies> ties(blocksFor(count(points)));
#pragma omp parallel
    parallelForDynamic(count(ties), [&](int b) {
        ties[b] = findTies(anatomy, bounds, blockOf(points, b), blockOf(normals, b), pointsOf(b) < count(points), size);
    });
    return ties;
}

}  // namespace sinew
