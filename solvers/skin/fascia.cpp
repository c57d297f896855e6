#include "solvers/skin/fascia.hpp"

namespace sinew {
namespace {

// On an adult [m]:
constexpr float kTensionWidth = 0.004F;  // over which one sweep evens the membrane out
constexpr float kSuctionStep = 0.002F;   // by which it sinks in that sweep
constexpr float kHertzDepth = 0.0001F;   // at which contact is as stiff as the tension
constexpr float kMeanWidth = 0.055F;
constexpr float kPaddingWidth = 0.01F;
constexpr float kHidingDepth = 0.026F;  // a mean depth that halves the relief
constexpr float kCoarseSpacing = 0.02F;
constexpr int kSweeps = 2;
/// A groove that is any narrower than this many of the mesh's edges shows steps where it slants across them.
constexpr float kLeastEdges = 0.65F;

}  // namespace

Fascia::Fascia(const TriangleMesh& rest, float size)
    : size_(size),
      tension_(rest, kTensionWidth * size),
      evening_(rest, kTensionWidth * size, kLeastEdges),
      padding_(rest, kPaddingWidth * size),
      coarse_(decimate(rest, std::vector(rest.points.size(), kCoarseSpacing * size))),
      restriction_(meansOver(coarse_.interpolation, pointAreas(rest.points, rest.triangles), count(coarse_.sources))),
      wide_(coarse_.mesh, kMeanWidth * size) {}

std::vector<float> Fascia::widelyBlurred(std::span<const float> heights) const {
    std::vector<float> means(restriction_.size());
#pragma omp parallel for
    for (int c = 0; c < count(means); ++c) means[c] = weightedSum(restriction_[c], heights);
    return wide_.blurred(std::move(means));
}

void Fascia::bridge(std::vector<float>& depths) const {
    constexpr int kHideSweeps = 3;
    constexpr float kHideSinking = 0.0007F;  // [adult m], in each
    std::vector<float> hide = depths;
    std::vector<float> scratch;
    for (int sweep = 0; sweep < kHideSweeps; ++sweep) {
        padding_.apply(hide, scratch);
#pragma omp parallel for simd
        for (int p = 0; p < count(hide); ++p) hide[p] = std::min(hide[p] + kHideSinking * size_, depths[p]);
    }
    depths = std::move(hide);
}

std::vector<Fascia::Height> Fascia::relief(std::span<const float> depths, std::span<const float> softness) const {
    std::vector<float> heights(depths.size());
    std::vector<float> scratch;
    std::ranges::transform(depths, heights.begin(), std::negate());
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
        tension_.apply(heights, scratch);
#pragma omp parallel for simd
        for (int p = 0; p < count(heights); ++p) {
            const float free = heights[p] - kSuctionStep * size_;
            const float overlap = std::max(-depths[p] - free, 0.0F);
            const float firmness = std::sqrt(overlap / (kHertzDepth * size_));
            heights[p] = free + overlap * firmness / (1 + firmness);
        }
    }
    evening_.apply(heights, scratch);
    const std::vector<float> means = widelyBlurred(heights);
    std::vector<float> padded = heights;
    padding_.apply(padded, scratch);
    std::vector<Height> relief(heights.size());
#pragma omp parallel for
    for (int p = 0; p < count(heights); ++p) {
        const float mean = weightedSum(coarse_.interpolation[p], means);
        const float deep = mean * mean / (kHidingDepth * kHidingDepth * size_ * size_);
        const float shown = 1 / (1 + deep * deep);
        relief[p] = {shown * (padded[p] - mean), shown * (heights[p] - padded[p]) * (1 - softness[p]) / (1 + deep)};
    }
    return relief;
}

}  // namespace sinew
