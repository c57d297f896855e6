#include "solvers/detail/micro_filter.hpp"

#include <omp.h>

#include "solvers/detail/micro_taps.hpp"

namespace sinew {
namespace {

constexpr int kLongestReach = 256;  // texels; 3 sigma at 0.3 microns a texel

int roundedUp(int value, int step) { return (value + step - 1) / step * step; }

struct LineKernel {
    float alpha;
    Vec2f sigma;  ///< one standard deviation along the axis, in columns and rows
};

/// A square of texels that share their kernels.
struct Block {
    int x, y, size;
    std::array<LineKernel, 2> passes;
};

/// Adds the square at (x, y) whole if its cells are alike, and else its quarters.
void planBlocks(const MicroCurves& curves, const MicroBand& band, int x, int y, int size, std::vector<Block>& blocks) {
    constexpr float kScaleSpread = 4;  // a share of the texel's size matters this much less than one of strain
    const float spread = band.quality == MicroQuality::Fine ? 0.004F : 0.01F;
    const int side = size / band.cellSize();
    const MicroCell* first =
        &band.cells.at((x + band.cellMargin()) / band.cellSize(), (y + band.cellMargin()) / band.cellSize());
    Eigen::Array<float, 4, 2> sum = Eigen::Array<float, 4, 2>::Zero();
    Eigen::Array<float, 4, 2> low = Eigen::Array<float, 4, 2>::Constant(std::numeric_limits<float>::max());
    Eigen::Array<float, 4, 2> high = -low;
    for (int row = 0; row < side; ++row) {
        for (const MicroCell& cell : std::span(first + row * band.cells.width, side)) {
            Eigen::Array<float, 4, 2> values;
            values.col(0) = Eigen::Array4f(cell.strain.x(), cell.strain.y(), cell.strain.z(), 0) * cell.strength;
            values.col(1) = Eigen::Array4f::Map(cell.texelsPerMetre.data());
            sum += values;
            low = low.min(values);
            high = high.max(values);
        }
    }
    const Eigen::Array<float, 4, 2> mean = sum / static_cast<float>(side * side);
    if (side > 1 && ((high - low).col(0).maxCoeff() > spread ||
                     (high - low).col(1).maxCoeff() > kScaleSpread * spread * mean.col(1).abs().maxCoeff())) {
        for (int part = 0; part < 4; ++part)
            planBlocks(curves, band, x + part % 2 * size / 2, y + part / 2 * size / 2, size / 2, blocks);
        return;
    }
    const PrincipalStretch stretch = principalStretch(mean.col(0).head<3>());
    const Mat2f texelsPerMetre = Mat2f::Map(&mean(0, 1));
    const auto kernel = [&](float ratio, const Vec2f& axis) {
        return LineKernel{curveAt(curves.alpha, ratio), texelsPerMetre * axis * curveAt(curves.sigma, ratio)};
    };
    blocks.push_back(
        {x,
         y,
         size,
         {kernel(stretch.major, stretch.axis), kernel(stretch.minor, {-stretch.axis.y(), stretch.axis.x()})}});
}

/// The weight of a Gaussian's first tap, over that of its centre. Under about half a texel a sampled Gaussian has too
/// little variance, so there it is the weight that gives the right one.
float firstTapWeight(float sigma) {
    const float variance = sigma * sigma;
    if (sigma >= 0.7F) return std::exp(-0.5F / variance);
    return mix(variance / (2 - 2 * variance), std::exp(-0.5F / variance), smoothstep(0.45F, 0.7F, sigma));
}

/// Steps one texel at a time along the kernel's longer component, and shares each weight between the two texels that
/// the line passes between.
void makeTaps(const LineKernel& kernel, int mostSteps, int stride, std::vector<MicroTap>& taps) {
    constexpr float kLeastAlpha = 1e-3F;  // under it lies rounding in the strain, and rest must change nothing
    constexpr float kLeastWeight = 1e-4F;
    taps.clear();
    const bool alongRows = std::abs(kernel.sigma.x()) >= std::abs(kernel.sigma.y());
    const float longer = alongRows ? kernel.sigma.x() : kernel.sigma.y();
    if (!(std::abs(kernel.alpha) > kLeastAlpha && std::abs(longer) > 1e-3F)) return;
    const float slope = (alongRows ? kernel.sigma.y() : kernel.sigma.x()) / longer;
    const int step = alongRows ? 1 : stride;
    const int sideStep = alongRows ? stride : 1;
    const int steps = static_cast<int>(std::clamp(3 * std::abs(longer) + 0.5F, 1.0F, static_cast<float>(mostSteps)));
    const float first = firstTapWeight(std::abs(longer));
    float weight = 1;
    float fall = first;
    float total = 1;
    for (int i = 1; i <= steps; ++i) {
        weight *= fall;  // first to the power i^2
        fall *= first * first;
        total += 2 * weight;
        const float across = slope * static_cast<float>(i);
        const int side = static_cast<int>(across + kLongestReach) - kLongestReach;
        const float share = across - static_cast<float>(side);
        if (weight * (1 - share) > kLeastWeight) taps.push_back({i * step + side * sideStep, weight * (1 - share)});
        if (weight * share > kLeastWeight) taps.push_back({i * step + (side + 1) * sideStep, weight * share});
    }
    for (MicroTap& tap : taps) tap.weight *= kernel.alpha / total;
}

/// Both passes over some rows of blocks. The first runs just ahead of the second, so that its output stays in cache.
void filterRows(const MicroBand& band, std::span<const std::vector<Block>> plan, int firstRow, int endRow,
                Grid<float>& result) {
    constexpr int kRowsBetweenMoves = 4 * kLargestBlock;
    const int reach = band.reach;
    const int margin = band.heightMargin();
    const int ahead = band.cellMargin();
    Grid<float> between(band.heights.width, kRowsBetweenMoves + ahead + reach);
    int top = firstRow - reach;  // the row that `between` starts at
    std::vector<MicroTap> taps;
    for (int y = firstRow - ahead; y < endRow + ahead; y += kLargestBlock) {
        if (y + kLargestBlock - top > between.height) {
            const int kept = y - ahead - reach;
            std::copy_n(&between.at(0, kept - top), (ahead + reach) * between.width, between.cells.data());
            top = kept;
        }
        for (const Block& block : plan[(y + ahead) / kLargestBlock]) {
            const int left = std::max(block.x, -reach);
            const int upper = std::max(block.y, firstRow - reach);
            const int columns = std::min(block.x + block.size, band.width + reach) - left;
            const int rows = std::min(block.y + block.size, endRow + reach) - upper;
            if (columns <= 0 || rows <= 0) continue;
            makeTaps(block.passes[0], reach - 1, band.heights.width, taps);
            applyMicroTaps(taps, &band.heights.at(left + margin, upper + margin), band.heights.width,
                           &between.at(left + margin, upper - top), between.width, columns, rows);
        }
        if (y - ahead < firstRow) continue;
        for (const Block& block : plan[y / kLargestBlock]) {
            if (block.x < 0 || block.x >= band.width) continue;
            makeTaps(block.passes[1], reach - 1, between.width, taps);
            applyMicroTaps(taps, &between.at(block.x + margin, block.y - top), between.width,
                           &result.at(block.x, block.y), result.width, block.size, block.size);
        }
    }
}

}  // namespace

float curveAt(std::span<const Vec2f> knots, float ratio) {
    if (ratio < knots[0].x()) return knots[0].y();
    for (int k = 1; k < count(knots); ++k)
        if (ratio < knots[k].x())
            return mix(knots[k - 1].y(), knots[k].y(), (ratio - knots[k - 1].x()) / (knots[k].x() - knots[k - 1].x()));
    return knots.back().y();
}

float MicroCurves::widestSigma() const {
    float widest = 0;
    for (const Vec2f& knot : sigma) widest = std::max(widest, knot.y());
    return widest;
}

void MicroBand::reshape(int columns, int rows, MicroQuality wanted, double widestSigma) {
    width = roundedUp(columns, kLargestBlock);
    height = roundedUp(rows, kLargestBlock);
    quality = wanted;
    reach = roundedUp(static_cast<int>(std::min<double>(3 * widestSigma + 2, kLongestReach)), 8);
    cells.reshape((width + 2 * cellMargin()) / cellSize(), (height + 2 * cellMargin()) / cellSize());
    heights.reshape(width + 2 * heightMargin(), height + 2 * heightMargin());
}

void filterMicrostructure(const MicroCurves& curves, const MicroBand& band, Grid<float>& result) {
    const int margin = band.cellMargin();
    result.reshape(band.width, band.height);
    std::vector<std::vector<Block>> plan((band.height + 2 * margin) / kLargestBlock);
#pragma omp parallel
    {
#pragma omp for schedule(dynamic)
        for (int row = 0; row < count(plan); ++row)
            for (int x = -margin; x < band.width + margin; x += kLargestBlock)
                planBlocks(curves, band, x, row * kLargestBlock - margin, kLargestBlock, plan[row]);
        const int rows = band.height / kLargestBlock;
        const int first = rows * omp_get_thread_num() / omp_get_num_threads();
        const int end = rows * (omp_get_thread_num() + 1) / omp_get_num_threads();
        if (first < end) filterRows(band, plan, first * kLargestBlock, end * kLargestBlock, result);
    }
}

}  // namespace sinew
