#include "engine/output/maps/uv_layout.hpp"

#include <set>

#include "engine/rigging/figure/figure.hpp"

namespace sinew {

Grid<TensionTexel> probeCharts(std::span<const ChartedTriangle> charts, const TexelWindow& window) {
    const Strain none = Strain::Zero();
    return rasteriseTension(charts, std::vector(charts.size(), CornerStrains{none, none, none}), window, 0);
}

int tileAt(const Vec2f& uv) {
    const bool isInTile = uv.minCoeff() >= 0 && uv.x() < 10 && uv.y() < 100;
    return isInTile ? 1001 + static_cast<int>(uv.x()) + 10 * static_cast<int>(uv.y()) : 0;
}

int tileOf(const UvChart& chart) { return tileAt((chart.uvs[0] + chart.uvs[1] + chart.uvs[2]) / 3); }

UvRegion regionOfTile(int tile) {
    const Vec2 corner = Eigen::Vector2i((tile - 1001) % 10, (tile - 1001) / 10).cast<double>();
    return {corner, corner + Vec2::Ones()};
}

TexelWindow windowOver(const UvRegion& region, int columns, int rows) {
    return {{region.min().x(), region.max().y()}, region.sizes().cwiseQuotient(Vec2(columns, rows)), columns, rows};
}

std::vector<ChartedTriangle> chartMeshes(const Character& character, const TensionMesh& tension,
                                         const std::vector<bool>& isWanted) {
    const std::vector<Triangle>& triangles = character.surface.triangles;
    const std::vector<bool> isSkin = findSkin(character.surface);
    std::vector<ChartedTriangle> charts;
    for (const bool ofSkin : {false, true}) {
        for (int t = 0; t < count(triangles); ++t) {
            if (!character.hasUvs(t) || isSkin[triangles[t][0]] != ofSkin ||
                !isWanted[character.triangleOrigins[t].mesh])
                continue;
            const UvChart chart = tension.chart(t, character.uvsOf(t));
            if (!chart.uvPerMetre.isZero(0) && chart.uvArea() > 0) charts.push_back({triangles[t], chart, t});
        }
    }
    findIslands(charts);
    return charts;
}

UvLayout::UvLayout(const std::string& source, std::vector<ChartedTriangle> charted,
                   const std::optional<UvRegion>& region, const Warn& warn)
    : charts(std::move(charted)) {
    if (charts.empty()) throw Error("{}: has no UVs, so no maps can be baked. Export it with UVs.", source);
    findIslands(charts);
    if (region) {
        if (texelSizes(charts, windowOver(*region, 1, 1)).typical == 0)
            throw Error("{}: has no skin in that --map-region. Give a window that lies on its UVs.", source);
        tiles = {std::max(tileAt(region->center().cast<float>()), 1001)};
        return;
    }
    std::set<int> used;
    for (const ChartedTriangle& triangle : charts) used.insert(tileOf(triangle.chart));
    if (used.erase(0) > 0 && !used.empty())
        warn(source + ": some of its UVs lie in no UDIM tile, and are not baked. Move them, or give --map-region.");
    if (used.empty()) throw Error("{}: its UVs lie in no UDIM tile. Move them, or give --map-region.", source);
    tiles.assign(used.begin(), used.end());
}

std::vector<float> UvLayout::shapeNumbers() const {
    std::vector<float> numbers;
    for (const ChartedTriangle& triangle : charts) {
        for (const Vec2f& uv : triangle.chart.uvs) numbers.insert(numbers.end(), uv.begin(), uv.end());
        numbers.insert(numbers.end(), triangle.chart.uvPerMetre.data(), triangle.chart.uvPerMetre.data() + 4);
    }
    return numbers;
}

TexelSizes texelSizes(std::span<const ChartedTriangle> charts, const TexelWindow& window) {
    constexpr int kProbes = 192;
    const Vec2 probe = window.texel.cwiseProduct(Vec2(window.width, window.height)) / kProbes;
    double area = 0;
    std::vector<double> shortest;
    for (const TensionTexel& texel : probeCharts(charts, {window.topLeft, probe, kProbes, kProbes}).cells) {
        if (texel.triangle < 0) continue;
        const Eigen::Matrix2d texelsPerMetre =
            window.texel.cwiseInverse().asDiagonal() * charts[texel.triangle].chart.uvPerMetre.cast<double>();
        area += 1 / std::abs(texelsPerMetre.determinant());
        shortest.push_back(1 / texelsPerMetre.rowwise().norm().maxCoeff());
    }
    if (shortest.empty()) return {};
    std::ranges::sort(shortest);
    return {std::sqrt(area / count(shortest)), shortest[shortest.size() / 100]};
}

}  // namespace sinew
