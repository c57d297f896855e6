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
void PenetrationGauge::visitOverlaps(const std::vector<TubeSection>& sections, int tube, const Visit& visit) const {
    const std::vector<TubeRange>& tubes = body_.contacts.tubes();
    const Box3f ownBounds = tubeBounds(tubes[tube].of(sections));
    for (const TubeRange& other : tubes) {
        const Box3f bounds = tubeBounds(other.of(sections));
        if (other.owner == tubes[tube].owner || !bounds.intersects(ownBounds)) continue;
        for (int s = tubes[tube].first; s < tubes[tube].first + tubes[tube].size; ++s) {
            for (int k = 0; k < kGaugePoints; ++k) {
                const auto angle = static_cast<float>(2 * kPi * k / kGaugePoints);
                const Vec3f point = sections[s].outline({std::cos(angle), std::sin(angle)});
                if (bounds.contains(point))
                    visit(s * kGaugePoints + k, other.owner, -tubeDistance(other.of(sections), point).distance);
            }
        }
    }
}

PenetrationGauge::PenetrationGauge(const Body& body) : body_(body) {
    const int owners = body.contacts.tubes().empty() ? 0 : body.contacts.tubes().back().owner + 1;
    restOverlaps_.setZero(owners, owners);
    const std::vector<TubeSection> rest = body.anatomy.restSectionsWithCores();
    for (int t = 0; t < count(body.anatomy.tubes); ++t) {
        const int own = body.anatomy.tubes[t].owner;
        visitOverlaps(rest, t, [&](int /*sample*/, int other, float depth) {
            restOverlaps_(own, other) = restOverlaps_(other, own) = std::max(restOverlaps_(own, other), depth);
        });
    }
}

void PenetrationGauge::measure(const Frame& frame, DepthTally& tally) const {
    const std::vector<TubeRange>& tubes = body_.anatomy.tubes;
    std::vector<float> depths(body_.anatomy.restSections.size() * kGaugePoints, 0.0F);
#pragma omp parallel for schedule(dynamic, 4)
    for (int t = 0; t < count(tubes); ++t)
        visitOverlaps(frame.sections, t, [&](int sample, int other, float depth) {
            depths[sample] = std::max(depths[sample], depth - restOverlaps_(tubes[t].owner, other));
        });
    for (const TubeRange& tube : tubes)
        for (int sample = tube.first * kGaugePoints; sample < (tube.first + tube.size) * kGaugePoints; ++sample)
            tally.add(depths[sample], tube.owner, frame.number);
}

void measureShowThrough(const Body& body, const Frame& frame, DepthTally& tally) {
    const TriangleTree skin({frame.skin, body.figure.skin.mesh().triangles});
    std::vector<std::vector<float>> heights(body.anatomy.muscles.size());
#pragma omp parallel for schedule(dynamic)
    for (int m = 0; m < count(heights); ++m) {
        for (const Vec3f& point : body.anatomy.surfacePoints(m, frame.sections)) {
            const SurfaceHit hit = skin.nearest(point);
            // In a crease the nearest skin may belong to the other side, which covers the point.
            heights[m].push_back(hit.distance > 0 && !skin.encloses(point) ? hit.distance : 0);
        }
    }
    for (int m = 0; m < count(heights); ++m)
        for (const float height : heights[m]) tally.add(height, m, frame.number);
}

}  // namespace sinew
