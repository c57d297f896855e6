#include "engine/output/maps/uv_layout.hpp"

#include <map>
#include <numeric>
#include <set>

#include "engine/core/text.hpp"
#include "engine/rigging/figure/figure.hpp"

namespace sinew {
namespace {

Grid<TensionTexel> probeCharts(std::span<const ChartedTriangle> charts, const TexelWindow& window) {
    const Strain none = Strain::Zero();
    return rasteriseTension(charts, std::vector(charts.size(), CornerStrains{none, none, none}), window, 0);
}

std::vector<bool> namedMeshes(const Character& character, std::span<const std::string> patterns) {
    std::vector<std::string> names;
    names.reserve(character.meshes.size());
    for (const Mesh& mesh : character.meshes) names.push_back(mesh.name);
    std::vector<bool> isWanted(names.size(), false);
    for (const std::string& pattern : patterns) {
        bool matched = false;
        for (int m = 0; m < count(names); ++m)
            if (matchesPattern(lowerCase(names[m]), lowerCase(pattern))) isWanted[m] = matched = true;
        if (!matched)
            throw Error("{}: has no mesh named \"{}\".{} `sinew info` lists its meshes.", character.source,
                        excerpt(pattern), didYouMean(pattern, names));
    }
    return isWanted;
}

/// From the largest mesh down, each one whose UVs do not lie on those taken before.
std::vector<bool> meshesWithoutOverlap(const Character& character, std::span<const ChartedTriangle> charts,
                                       const Warn& warn) {
    constexpr int kProbes = 128;  // along a tile's side
    constexpr double kMostOverlap = 0.25;
    std::vector<std::map<int, std::vector<ChartedTriangle>>> byMeshAndTile(character.meshes.size());
    std::vector<double> areas(character.meshes.size(), 0.0);
    for (const ChartedTriangle& triangle : charts) {
        const int mesh = character.triangleOrigins[triangle.triangle].mesh;
        if (const int tile = tileOf(triangle.chart); tile != 0) byMeshAndTile[mesh][tile].push_back(triangle);
        areas[mesh] += triangle.chart.uvArea() / std::abs(triangle.chart.uvPerMetre.determinant());
    }
    std::vector<int> order(areas.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int mesh) { return areas[mesh]; });
    std::vector<bool> isTaken(static_cast<std::size_t>(1000) * kProbes * kProbes, false);
    std::vector<bool> isWanted(areas.size(), true);
    std::vector<std::string> leftOut;
    for (const int mesh : order) {
        std::vector<int> probes;
        for (const auto& [tile, triangles] : byMeshAndTile[mesh]) {
            const Grid<TensionTexel> map = probeCharts(triangles, windowOver(regionOfTile(tile), kProbes, kProbes));
            for (int i = 0; i < count(map.cells); ++i)
                if (map.cells[i].triangle >= 0) probes.push_back((tile - 1001) * kProbes * kProbes + i);
        }
        const auto overlap = std::ranges::count_if(probes, [&](int probe) { return isTaken[probe]; });
        isWanted[mesh] = static_cast<double>(overlap) <= kMostOverlap * count(probes);
        if (!isWanted[mesh]) leftOut.push_back(character.meshes[mesh].name);
        for (const int probe : probes) isTaken[probe] = isTaken[probe] || isWanted[mesh];
    }
    if (!leftOut.empty())
        warn(fmt::format("{}: the maps leave out {}, whose UVs lie on a larger mesh's. --map-mesh chooses the meshes.",
                         character.source, joined(leftOut, ", ")));
    return isWanted;
}

}  // namespace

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

UvLayout::UvLayout(const Character& character, const TensionMesh& tension, const MapRequest& request, const Warn& warn)
    : charts(chartMeshes(character, tension,
                         request.meshes.empty() ? std::vector(character.meshes.size(), true)
                                                : namedMeshes(character, request.meshes))) {
    if (charts.empty()) throw Error("{}: has no UVs, so no maps can be baked. Export it with UVs.", character.source);
    if (request.meshes.empty() && character.meshes.size() > 1)
        charts = chartMeshes(character, tension, meshesWithoutOverlap(character, charts, warn));
    if (request.region) {
        if (texelSizes(charts, windowOver(*request.region, 1, 1)).typical == 0)
            throw Error("{}: has no skin in that --map-region. Give a window that lies on its UVs.", character.source);
        tiles = {std::max(tileAt(request.region->center().cast<float>()), 1001)};
        return;
    }
    std::set<int> used;
    for (const ChartedTriangle& triangle : charts) used.insert(tileOf(triangle.chart));
    if (used.erase(0) > 0 && !used.empty())
        warn(character.source +
             ": some of its UVs lie in no UDIM tile, and are not baked. Move them, or give --map-region.");
    if (used.empty())
        throw Error("{}: its UVs lie in no UDIM tile. Move them, or give --map-region.", character.source);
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
    std::vector<double> sides;
    std::vector<double> shortest;
    for (const TensionTexel& texel : probeCharts(charts, {window.topLeft, probe, kProbes, kProbes}).cells) {
        if (texel.triangle < 0) continue;
        const Eigen::Matrix2d texelsPerMetre =
            window.texel.cwiseInverse().asDiagonal() * charts[texel.triangle].chart.uvPerMetre.cast<double>();
        sides.push_back(1 / std::sqrt(std::abs(texelsPerMetre.determinant())));
        shortest.push_back(1 / texelsPerMetre.rowwise().norm().maxCoeff());
    }
    if (sides.empty()) return {};
    std::ranges::sort(sides);
    std::ranges::sort(shortest);
    return {sides[sides.size() / 2], shortest[shortest.size() / 100]};
}

}  // namespace sinew
