#include "engine/sim/measures.hpp"

namespace sinew {
namespace {

constexpr float kDepthBin = 1e-4F;  // [m]
constexpr int kGaugePoints = 8;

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

/// Calls `visit(sample, other owner, depth)` for each of the tube's samples that lies in another tube.
template <class Visit>
void PenetrationGauge::visitOverlaps(const std::vector<TubeSection>& sections, std::span<const Box3f> bounds, int tube,
                                     const Visit& visit) const {
    constexpr float kDiagonal = std::numbers::sqrt2_v<float> / 2;
    const std::array<Vec2f, kGaugePoints / 2> around{{{1, 0}, {kDiagonal, kDiagonal}, {0, 1}, {-kDiagonal, kDiagonal}}};
    const std::vector<TubeRange>& tubes = body_.contacts.tubes();
    for (int t = 0; t < count(tubes); ++t) {
        if (tubes[t].owner == tubes[tube].owner || !bounds[t].intersects(bounds[tube])) continue;
        for (int s = tubes[tube].first; s < tubes[tube].first + tubes[tube].size; ++s) {
            const float reach = sections[s].radii.maxCoeff();
            if (bounds[t].exteriorDistance(sections[s].centre) > reach) continue;
            const TubeDistance centre = tubeDistance(tubes[t].of(sections), sections[s].centre);
            for (int k = 0; k < kGaugePoints && centre.distance < 1.5F * reach; ++k) {
                const Vec3f point = sections[s].outline(around[k / 2] * (k % 2 == 0 ? 1 : -1));
                visit(s * kGaugePoints + k, tubes[t].owner,
                      -tubeDistance(tubes[t].of(sections), point, centre.element).distance);
            }
        }
    }
}

PenetrationGauge::PenetrationGauge(const Body& body) : body_(body) {
    const int owners = body.contacts.tubes().empty() ? 0 : body.contacts.tubes().back().owner + 1;
    restOverlaps_.setZero(owners, owners);
    const std::vector<TubeSection> rest = body.anatomy.restSectionsWithCores();
    const std::vector<Box3f> bounds = body.contacts.bounds(rest);
    for (int t = 0; t < count(body.anatomy.tubes); ++t) {
        const int own = body.anatomy.tubes[t].owner;
        visitOverlaps(rest, bounds, t, [&](int /*sample*/, int other, float depth) {
            restOverlaps_(own, other) = restOverlaps_(other, own) = std::max(restOverlaps_(own, other), depth);
        });
    }
}

void PenetrationGauge::measure(const Frame& frame, DepthTally& tally) const {
    const std::vector<TubeRange>& tubes = body_.anatomy.tubes;
    const std::vector<Box3f> bounds = body_.contacts.bounds(frame.sections);
    std::vector<float> depths(body_.anatomy.restSections.size() * kGaugePoints, 0.0F);
#pragma omp parallel for schedule(dynamic, 4)
    for (int t = 0; t < count(tubes); ++t)
        visitOverlaps(frame.sections, bounds, t, [&](int sample, int other, float depth) {
            depths[sample] = std::max(depths[sample], depth - restOverlaps_(tubes[t].owner, other));
        });
    for (const TubeRange& tube : tubes)
        for (int sample = tube.first * kGaugePoints; sample < (tube.first + tube.size) * kGaugePoints; ++sample)
            tally.add(depths[sample], tube.owner, frame.number);
}

void measureShowThrough(const Body& body, const Frame& frame, std::span<const std::vector<Vec3f>> meshes,
                        DepthTally& tally) {
    TriangleTree skin = body.shown.skin;
    skin.move(frame.shown());
    std::vector<std::vector<float>> heights(body.anatomy.muscles.size());
#pragma omp parallel for schedule(dynamic)
    for (int m = 0; m < count(heights); ++m) {
        for (const Vec3f& point : meshes[m]) {
            const SurfaceHit hit = skin.nearest(point);
            // In a crease the nearest skin may belong to the other side, which covers the point.
            heights[m].push_back(hit.distance > 0 && !skin.encloses(point) ? hit.distance : 0);
        }
    }
    for (int m = 0; m < count(heights); ++m)
        for (const float height : heights[m]) tally.add(height, m, frame.number);
}

}  // namespace sinew
