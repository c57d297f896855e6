#include "engine/output/maps/tile_sampler.hpp"

#include <set>

#include "engine/output/maps/tile_files.hpp"
#include "engine/output/maps/uv_layout.hpp"

namespace sinew {

std::map<int, Path> neighbourTiles(const Path& pattern, int tile, std::span<const ChartedTriangle> charts) {
    if (!PathPattern(pattern).hasTile()) return {};
    std::set<int> islands;
    for (const ChartedTriangle& chart : charts)
        if (tileOf(chart.chart) == tile) islands.insert(chart.island);
    std::map<int, Path> files;
    for (int place = 0; place < 9; ++place) {
        const int other = tileAt(regionOfTile(tile).center().cast<float>() +
                                 Eigen::Vector2i(place % 3 - 1, place / 3 - 1).cast<float>());
        const auto goesOn = [&](const ChartedTriangle& chart) {
            return tileOf(chart.chart) == other && islands.contains(chart.island);
        };
        if (other == 0 || other == tile || !(charts.empty() || std::ranges::any_of(charts, goesOn))) continue;
        if (Path file = fileOfTile(pattern, other); !file.empty()) files.emplace(other, std::move(file));
    }
    return files;
}

TileSampler::TileSampler(const Path& file, int tile, const std::map<int, Path>& neighbours)
    : own_(file, regionOfTile(tile)) {
    for (const auto& [number, path] : neighbours) neighbours_.try_emplace(number, path, regionOfTile(number));
}

void TileSampler::sample(const TexelWindow& window, Grid<float>& out) {
    own_.sample(window, out);
    for (auto& [number, sampler] : neighbours_) {
        const UvRegion region = regionOfTile(number);
        const auto texelAt = [&](double u, double v) {
            const Eigen::Array2d place =
                Eigen::Array2d(u - window.topLeft.x(), window.topLeft.y() - v) / window.texel.array();
            return Eigen::Array2i(place.round().max(0).min(Eigen::Array2d(window.width, window.height)).cast<int>());
        };
        const Eigen::Array2i first = texelAt(region.min().x(), region.max().y());
        const Eigen::Array2i size = texelAt(region.max().x(), region.min().y()) - first;
        if (size.minCoeff() <= 0) continue;
        Grid<float> part(size.x(), size.y());
        sampler.sample(window.part(first.x(), first.y(), part.width, part.height), part);
        for (int y = 0; y < part.height; ++y)
            std::copy_n(&part.at(0, y), part.width, &out.at(first.x(), first.y() + y));
    }
}

}  // namespace sinew
