#include "solvers/skin/fascia.hpp"

namespace sinew {
namespace {

// On an adult [m]:
constexpr float kTensionWidth = 0.004F;  // over which one sweep evens the membrane out
constexpr float kSuctionStep = 0.002F;   // by which it sinks in that sweep
constexpr float kHertzDepth = 0.0001F;   // at which contact is as stiff as the tension
constexpr float kMeanWidth = 0.05F;
constexpr float kPaddingWidth = 0.01F;
constexpr float kCoarseSpacing = 0.02F;
constexpr int kSweeps = 2;
/// A groove that is any narrower than this many of the mesh's edges shows steps where it slants across them.
constexpr float kLeastEdges = 0.65F;

/// The skin has only so much slack. Faint forms show in full, and bold ones are lowered together and keep their shapes,
/// as in a bas-relief (Li, Sharan and Adelson, "Compressing and Companding High Dynamic Range Images", 2005).
struct Band {
    float gain;   ///< for a faint form, which the blurs have dulled
    float slack;  ///< the RMS height that bold ones approach [adult m]

    [[nodiscard]] float gainAt(float variance, float size) const {
        return gain / std::sqrt(1 + gain * gain * std::max(variance, 0.0F) / (slack * slack * size * size));
    }
};
constexpr Band kBroad{1.9F, 0.01F};
constexpr Band kNarrow{2, 0.0011F};
/// Under a soft cover the blur is the tissue's own, and so is not undone.
constexpr float kSoftDulling = 1 - 1 / kBroad.gain;

/// By coarse point: the least that a plain length there is of the metric's.
std::vector<float> narrowingOf(const Decimated& coarse, const BendMetric& fine) {
    std::vector<float> shares(coarse.sources.size(), 1.0F);
    if (fine.bends.empty()) return shares;
    BendMetric metric;
    for (const int p : coarse.sources) metric.bends.push_back(fine.bends[p]);
    const std::vector<Vec3f>& points = coarse.mesh.points;
    const Ragged<int> neighbours = pointNeighbours(count(points), coarse.mesh.triangles);
    for (int p = 0; p < count(points); ++p)
        for (const int q : neighbours[p])
            shares[p] = std::min(
                shares[p], ((points[q] - points[p]).norm() + 1e-9F) / std::sqrt(metric.squaredLength(points, p, q)));
    return shares;
}

}  // namespace

Fascia::Fascia(const TriangleMesh& rest, float size, const BendMetric& metric)
    : size_(size),
      tension_(rest, kTensionWidth * size, 0, metric),
      evening_(rest, kTensionWidth * size, kLeastEdges, metric),
      padding_(rest, kPaddingWidth * size, 0, metric),
      coarse_(decimate(rest, std::vector(rest.points.size(), kCoarseSpacing * size))),
      restriction_(meansOver(coarse_.interpolation, pointAreas(rest.points, rest.triangles), count(coarse_.sources))),
      wide_(coarse_.mesh, kMeanWidth * size),
      narrowing_(wide_.blurred(narrowingOf(coarse_, metric))) {}

void Fascia::bridge(std::vector<float>& depths) const {
    constexpr int kHideSweeps = 3;
    constexpr float kHideSinking = 0.0007F;  // [adult m], in each
    std::vector<float> hide = depths;
    std::vector<float> scratch;
    for (int sweep = 0; sweep < kHideSweeps; ++sweep) {
        padding_.apply(hide, scratch);
#pragma omp simd
        for (int p = 0; p < count(hide); ++p) hide[p] = std::min(hide[p] + kHideSinking * size_, depths[p]);
    }
    depths = std::move(hide);
}

std::vector<float> Fascia::membrane(std::span<const float> depths) const {
    std::vector<float> heights(depths.size());
    std::vector<float> scratch;
    std::ranges::transform(depths, heights.begin(), std::negate());
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
        tension_.apply(heights, scratch);
#pragma omp simd
        for (int p = 0; p < count(heights); ++p) {
            const float free = heights[p] - kSuctionStep * size_;
            const float overlap = std::max(-depths[p] - free, 0.0F);
            const float firmness = std::sqrt(overlap / (kHertzDepth * size_));
            heights[p] = free + overlap * firmness / (1 + firmness);
        }
    }
    evening_.apply(heights, scratch);
    return heights;
}

std::vector<float> Fascia::relief(std::span<const float> depths, std::span<const float> softness) const {
    std::vector<float> heights = membrane(depths);
    const std::vector<float> padded = padding_.blurred(heights);
    // By coarse point: the mean of the padded height and of its square, and the mean square of what lies on that.
    std::vector<Vec3f> moments(restriction_.size());
#pragma omp parallel for
    for (int c = 0; c < count(moments); ++c) {
        Vec3f sum = Vec3f::Zero();
        for (const auto& [p, weight] : restriction_[c]) {
            const float narrow = heights[p] - padded[p];
            sum += weight * Vec3f(padded[p], padded[p] * padded[p], narrow * narrow);
        }
        moments[c] = sum;
    }
    moments = wide_.blurred(std::move(moments));
    std::vector<Vec4f> levels(moments.size());  // the mean, and the two bands' gains
    for (int c = 0; c < count(levels); ++c) {
        const Vec3f& own = moments[c];
        const float scale = size_ * narrowing_[c] * narrowing_[c];
        levels[c] = {own[0], kBroad.gainAt(own[1] - own[0] * own[0], scale), kNarrow.gainAt(own[2], scale), 0};
    }
#pragma omp parallel for
    for (int p = 0; p < count(heights); ++p) {
        const Vec4f level = weightedSum(coarse_.interpolation[p], levels);
        const float broad = level[1] * (padded[p] - level[0]) * (1 - kSoftDulling * softness[p]);
        const float sharpness = 1 - softness[p];
        heights[p] = broad + level[2] * (heights[p] - padded[p]) * sharpness * sharpness;
    }
    return heights;
}

std::vector<float> Fascia::hideRelief(std::span<const float> depths) const {
    std::vector<float> heights = padding_.blurred(membrane(depths));
    std::vector<float> means(restriction_.size());
#pragma omp parallel for
    for (int c = 0; c < count(means); ++c) means[c] = weightedSum(restriction_[c], heights);
    means = wide_.blurred(std::move(means));
#pragma omp parallel for
    for (int p = 0; p < count(heights); ++p) heights[p] -= weightedSum(coarse_.interpolation[p], means);
    return heights;
}

}  // namespace sinew
