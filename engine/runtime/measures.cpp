#include "engine/runtime/measures.hpp"

namespace sinew {
namespace {

constexpr float kDepthBin = 1e-4F;  // [m]
constexpr int kGaugePoints = kBlock;

}  // namespace

void DepthTally::add(float depth, int muscle, int frame) {
    ++samples;
    ++bins_[std::clamp(static_cast<int>(std::ceil(depth / kDepthBin)), 0, count(bins_) - 1)];
    if (depth <= worst) return;
    worst = depth;
    worstMuscle = muscle;
    worstFrame = frame;
}

double DepthTally::percentile(double share) const {
    int bin = 0;
    for (long within = bins_[0]; static_cast<double>(within) < share * static_cast<double>(samples);)
        within += bins_[++bin];
    return bin * static_cast<double>(kDepthBin);
}

/// Calls `visit(section, other owner, depths)` with the samples of each of the tube's sections that is near another.
template <class Visit>
void PenetrationGauge::visitOverlaps(const std::vector<TubeSection>& sections, const TubeBoxes& bounds, int tube,
                                     const Visit& visit) const {
    const Floats cosines = Floats::of([](int k) { return std::cos(2 * kPi * k / kGaugePoints); });
    const Floats sines = Floats::of([](int k) { return std::sin(2 * kPi * k / kGaugePoints); });
    const std::vector<TubeRange>& tubes = body_.contacts.tubes();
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

PenetrationGauge::PenetrationGauge(const Body& body) : body_(body) {
    const int owners = body.contacts.tubes().empty() ? 0 : body.contacts.tubes().back().owner + 1;
    restOverlaps_.setZero(owners, owners);
    const std::vector<TubeSection> rest = body.anatomy.restSectionsWithCores();
    TubeBoxes bounds;
    body.contacts.bound(rest, bounds);
    for (int t = 0; t < count(body.anatomy.tubes); ++t) {
        const int own = body.anatomy.tubes[t].owner;
        visitOverlaps(rest, bounds, t, [&](int /*section*/, int other, const Floats& depths) {
            for (int k = 0; k < kGaugePoints; ++k)
                restOverlaps_(own, other) = restOverlaps_(other, own) = std::max(restOverlaps_(own, other), depths[k]);
        });
    }
}

void PenetrationGauge::measure(const Frame& frame, DepthTally& tally) const {
    const std::vector<TubeRange>& tubes = body_.anatomy.tubes;
    TubeBoxes bounds;
    body_.contacts.bound(frame.sections, bounds);
    std::vector<Floats> deepest(body_.anatomy.restSections.size(), 0);
#pragma omp parallel
    parallelForDynamic(count(tubes), [&](int t) {
        visitOverlaps(frame.sections, bounds, t, [&](int section, int other, const Floats& depths) {
            deepest[section] = max(deepest[section], depths - restOverlaps_(tubes[t].owner, other));
        });
    });
    for (const TubeRange& tube : tubes)
        for (const Floats& depths : tube.of(deepest))
            for (int k = 0; k < kGaugePoints; ++k) tally.add(depths[k], tube.owner, frame.number);
}

}  // namespace sinew
