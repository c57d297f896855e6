#include "engine/runtime/measures.hpp"
#include "engine/runtime/shown_muscles.hpp"

namespace sinew {
namespace {

constexpr float kDepthBin = 1e-4F;  // [m]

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

PenetrationGauge::PenetrationGauge(const Body& body)
    : body_(body), sampler_(body.contacts, count(body.anatomy.tubes), body.anatomy.restSectionsWithCores()) {}

void PenetrationGauge::measure(const Model& model, const Frame& frame, DepthTally& tally) const {
    const std::vector<TubePenetration::Depths> depths = sampler_.depths(shownSections(model, frame));
    for (const TubeRange& tube : body_.anatomy.tubes)
        for (const TubePenetration::Depths& around : tube.of(depths))
            for (const float depth : around) tally.add(depth, tube.owner, frame.number);
}

}  // namespace sinew
