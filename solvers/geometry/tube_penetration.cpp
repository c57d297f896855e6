#include "solvers/geometry/tube_penetration.hpp"

namespace sinew {

/// Calls `visit(section, other owner, depths)` with the samples of each of the tube's sections that is near another.
template <class Visit>
void TubePenetration::visitOverlaps(const std::vector<TubeSection>& sections, const TubeBoxes& bounds, int tube,
                                    const Visit& visit) const {
    const Floats cosines = Floats::of([](int k) { return std::cos(2 * kPi * k / kBlock); });
    const Floats sines = Floats::of([](int k) { return std::sin(2 * kPi * k / kBlock); });
    const std::vector<TubeRange>& tubes = contacts_.tubes();
    const Box3f box = bounds[tube];
    for (int t = 0; t < count(tubes); ++t) {
        if (tubes[t].owner == tubes[tube].owner || !bounds[t].intersects(box)) continue;
        for (int block = 0; block < blocksFor(tubes[tube].size); ++block) {
            const Ints numbers = tubes[tube].first + min(pointsOf(block), tubes[tube].size - 1);
            const TubeSections<float> own = gather(sections, numbers);
            const Floats reach = max(own.wide, own.narrow);
            const Floats::Mask isNear =
                (pointsOf(block) < tubes[tube].size) & (squaredGap(own.centre, own.centre, Vec3fs::all(bounds[t].min()),
                                                                   Vec3fs::all(bounds[t].max())) <= square(reach));
            if (!any(isNear)) continue;
            const TubeDistance centre = tubeDistance(tubes[t].of(sections), own.centre);
            forEachSet(isNear & (centre.distance < 1.5F * reach), [&](int lane) {
                const TubeSection& section = sections[numbers[lane]];
                const Vec3fs samples = Vec3fs::all(section.centre) +
                                       Vec3fs::all(section.radii.x() * section.wideAxis) * cosines +
                                       Vec3fs::all(section.radii.y() * section.narrowAxis()) * sines;
                const TubeSearch search{0, tubes[t].size - 2, centre.element[lane]};
                visit(numbers[lane], tubes[t].owner, -tubeDistance(tubes[t].of(sections), search, samples).distance);
            });
        }
    }
}

TubePenetration::TubePenetration(const TubeContacts& contacts, int sampledTubes, const std::vector<TubeSection>& rest)
    : contacts_(contacts), sampledTubes_(sampledTubes) {
    const int owners = contacts.tubes().empty() ? 0 : contacts.tubes().back().owner + 1;
    restOverlaps_.setZero(owners, owners);
    TubeBoxes bounds;
    contacts.bound(rest, bounds);
    for (int t = 0; t < sampledTubes; ++t) {
        const int own = contacts.tubes()[t].owner;
        visitOverlaps(rest, bounds, t, [&](int /*section*/, int other, const Floats& overlaps) {
            for (int k = 0; k < kBlock; ++k)
                restOverlaps_(own, other) = restOverlaps_(other, own) =
                    std::max(restOverlaps_(own, other), overlaps[k]);
        });
    }
}

std::vector<TubePenetration::Depths> TubePenetration::depths(const std::vector<TubeSection>& sections) const {
    TubeBoxes bounds;
    contacts_.bound(sections, bounds);
    std::vector<Depths> deepest(sections.size(), Depths{});
#pragma omp parallel
    parallelForDynamic(sampledTubes_, [&](int t) {
        visitOverlaps(sections, bounds, t, [&](int section, int other, const Floats& overlaps) {
            float* own = deepest[section].data();
            max(Floats::load(own), overlaps - restOverlaps_(contacts_.tubes()[t].owner, other)).store(own);
        });
    });
    return deepest;
}

}  // namespace sinew
