/// The microstructure filter as it is published, with nothing shared between texels: the yardstick for the tuned one.
#pragma once

#include "solvers/detail/micro_filter.hpp"

namespace sinew::test {

/// Alpha, and sigma [m], straight from the formulas.
inline Vec2f publishedKernel(float ratio) {
    const float r = std::clamp(ratio, 0.8F, 1.4F);
    return {std::min({1.0F, 15.4F * r - 13.8F, 3.09F * (r - 1)}),
            1e-6F * (r >= 1 ? 38.2F * r - 26.5F : 70.5F * r - 46.9F)};
}

/// Each texel has its own cell. Taps are a texel apart, over 3 sigma, and interpolated. Edges are extended.
inline Grid<float> plainFilter(const Grid<MicroCell>& texels, Grid<float> heights) {
    Grid<float> result(heights.width, heights.height);
    for (const bool isFirst : {true, false}) {
#pragma omp parallel for schedule(dynamic, 8)
        for (int y = 0; y < heights.height; ++y) {
            for (int x = 0; x < heights.width; ++x) {
                const MicroCell& texel = texels.at(x, y);
                const PrincipalStretch stretch = principalStretch(texel.strain * texel.strength);
                const Vec2f kernel = publishedKernel(isFirst ? stretch.major : stretch.minor);
                const Vec2f axis =
                    texel.texelsPerMetre * (isFirst ? stretch.axis : Vec2f(-stretch.axis.y(), stretch.axis.x()));
                const float sigma = std::max(axis.norm() * kernel.y(), 1e-6F);
                const Vec2f step = axis.normalized();
                const auto reach = static_cast<int>(std::ceil(3 * sigma));
                float sum = 0;
                float total = 0;
                for (int i = -reach; i <= reach; ++i) {
                    const auto distance = static_cast<float>(i);
                    const float across =
                        std::clamp(static_cast<float>(x) + distance * step.x(), 0.0F, heights.width - 1.001F);
                    const float down =
                        std::clamp(static_cast<float>(y) + distance * step.y(), 0.0F, heights.height - 1.001F);
                    const auto left = static_cast<int>(across);
                    const auto top = static_cast<int>(down);
                    const auto inRow = [&](int row) {
                        return mix(heights.at(left, row), heights.at(left + 1, row), across - static_cast<float>(left));
                    };
                    const float weight = std::exp(-distance * distance / (2 * sigma * sigma));
                    sum += weight * mix(inRow(top), inRow(top + 1), down - static_cast<float>(top));
                    total += weight;
                }
                result.at(x, y) = mix(heights.at(x, y), sum / total, kernel.x());
            }
        }
        std::swap(heights, result);
    }
    return heights;
}

}  // namespace sinew::test
