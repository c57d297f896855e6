/// Which of a character's triangles a map shows, and where they lie.
#pragma once

#include "engine/content/character.hpp"
#include "engine/output/maps/map_request.hpp"
#include "solvers/detail/tension_map.hpp"

namespace sinew {

/// The UDIM tile that holds `uv`, or 0.
[[nodiscard]] int tileAt(const Vec2f& uv);
[[nodiscard]] int tileOf(const UvChart& chart);
[[nodiscard]] UvRegion regionOfTile(int tile);
[[nodiscard]] TexelWindow windowOver(const UvRegion& region, int columns, int rows);

/// The triangles with UVs, of the meshes that `isWanted`. Skin comes last, so that it wins where UVs overlap.
[[nodiscard]] std::vector<ChartedTriangle> chartMeshes(const Character& character, const TensionMesh& tension,
                                                       const std::vector<bool>& isWanted);

/// Which triangle each texel lies on.
[[nodiscard]] Grid<TensionTexel> probeCharts(std::span<const ChartedTriangle> charts, const TexelWindow& window);

struct UvLayout {
    /// Throws an Error that names `source` if there are no charts, or none in the region.
    UvLayout(const std::string& source, std::vector<ChartedTriangle> charted, const std::optional<UvRegion>& region,
             const Warn& warn);

    std::vector<ChartedTriangle> charts;
    std::vector<int> tiles;  ///< rising; for a region, the one at its centre
    /// Of the charts.
    [[nodiscard]] std::vector<float> shapeNumbers() const;
};

/// The skin that a texel covers [m].
struct TexelSizes {
    double typical = 0;  ///< the side of one of the mean area; 0 if the window holds no skin
    double finest = 0;   ///< along any direction, but for one texel in a hundred
};
[[nodiscard]] TexelSizes texelSizes(std::span<const ChartedTriangle> charts, const TexelWindow& window);

}  // namespace sinew
