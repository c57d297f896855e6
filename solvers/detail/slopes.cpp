#include "solvers/detail/slopes.hpp"

namespace sinew {
namespace {

/// Over the texels at least `border` from the edges, in units of height a texel.
SlopeSpread meanSpread(const Grid<float>& heights, int border) {
    Vec3 sum = Vec3::Zero();
    const int columns = heights.width - 2 * border;
    for (int y = border; y < heights.height - border && columns > 0; ++y) {
        const auto line = [&](int right, int down) {
            return Eigen::ArrayXf::Map(&heights.at(border + right, y + down), columns);
        };
        const auto alongX = line(1, 0) - line(-1, 0);
        const auto alongY = line(0, -1) - line(0, 1);
        sum += Vec3(alongX.square().sum(), alongY.square().sum(), (alongX * alongY).sum());
    }
    return (sum / (4.0 * std::max(columns, 1) * std::max(heights.height - 2 * border, 1))).cast<float>();
}

}  // namespace

Mat2f slopeChange(const Strain& strain) {
    constexpr float kLeastRatio = 0.7F;  // past it skin folds, and its relief grows no steeper
    const PrincipalStretch stretch = principalStretch(strain);
    const Mat2f along = stretch.axis * stretch.axis.transpose();
    return along / std::max(stretch.major, kLeastRatio) +
           (Mat2f::Identity() - along) / std::max(stretch.minor, kLeastRatio);
}

Vec3f roughnessOf(const SlopeSpread& spread, float baseRoughness) {
    const PrincipalStretch variances = principalStretch(spread);  // each plus 1
    const float baseAlpha = baseRoughness * baseRoughness;
    const auto alpha = [&](float variance) { return std::sqrt(baseAlpha * baseAlpha + 2 * std::max(variance, 0.0F)); };
    const float rougher = alpha(variances.major - 1);
    const float smoother = alpha(variances.minor - 1);
    const auto turns = static_cast<float>(std::atan2(variances.axis.y(), variances.axis.x()) / (2 * kPi));
    return {std::min(std::sqrt(std::sqrt(rougher * smoother)), 1.0F), std::min((1 - smoother / rougher) / 0.9F, 1.0F),
            turns < 0 ? turns + 0.5F : turns};
}

SlopeSpread spreadOfMap(const Grid<float>& heights, float rise) { return meanSpread(heights, 1) * rise * rise; }

SlopeGains::SlopeGains(const MicroCurves& curves, const Grid<float>& heights, double texel)
    : range(std::min({curves.alpha[0].x(), curves.sigma[0].x(), 0.99F}),
            std::max({curves.alpha.back().x(), curves.sigma.back().x(), 1.01F})) {
    constexpr int kPatch = 192;
    MicroBand band;
    band.reshape(kPatch, kPatch, MicroQuality::Standard, curves.widestSigma() / texel);
    for (int y = 0; y < band.heights.height; ++y)
        for (int x = 0; x < band.heights.width; ++x)
            band.heights.at(x, y) = heights.at(wrapped(x + (heights.width - band.heights.width) / 2, heights.width),
                                               wrapped(y + (heights.height - band.heights.height) / 2, heights.height));
    const auto strainAt = [&](int node) {
        const auto steps = static_cast<float>(node - kRestNode);
        return steps < 0 ? steps / kRestNode * (1 - range.x()) : steps / (kNodes - 1 - kRestNode) * (range.y() - 1);
    };
    Grid<Vec2f> variances(kNodes, kNodes, Vec2f::Zero());
#pragma omp parallel for firstprivate(band) schedule(dynamic)
    for (int row = 0; row < kNodes; ++row) {
        Grid<float> result;
        for (int column = 0; column < kNodes; ++column) {
            std::ranges::fill(
                band.cells.cells,
                MicroCell{{strainAt(column), strainAt(row), 0}, 1, Mat2f::Identity() / static_cast<float>(texel)});
            filterMicrostructure(curves, band, result);
            variances.at(column, row) = meanSpread(result, 1).head<2>();
        }
    }
    const float rest = variances.at(kRestNode, kRestNode).sum();
    for (int row = 0; row < kNodes && rest > 0; ++row)
        for (int column = 0; column < kNodes; ++column)  // the mean of the patch as it is, and turned a quarter
            table.at(column, row) =
                ((variances.at(column, row) + variances.at(row, column).reverse()) / rest).cwiseSqrt();
}

SlopeSpread SlopeGains::filtered(const SlopeSpread& rest, const Strain& strain) const {
    const PrincipalStretch stretch = principalStretch(strain);
    const auto nodeAt = [&](float ratio) {
        const float steps = ratio < 1 ? kRestNode / (1 - range.x()) : (kNodes - 1 - kRestNode) / (range.y() - 1);
        return std::clamp(kRestNode + (ratio - 1) * steps, 0.0F, kNodes - 1.001F);
    };
    const Vec2f place(nodeAt(stretch.major), nodeAt(stretch.minor));
    const Eigen::Vector2i low = place.cast<int>();
    const Vec2f share = place - low.cast<float>();
    const auto inRow = [&](int row) { return mix(table.at(low.x(), row), table.at(low.x() + 1, row), share.x()); };
    const Vec2f gains = mix(inRow(low.y()), inRow(low.y() + 1), share.y());
    const Mat2f along = stretch.axis * stretch.axis.transpose();
    return changeFrame(rest, along * gains.x() + (Mat2f::Identity() - along) * gains.y());
}

}  // namespace sinew
