/// Tension laid out in UV space.
#pragma once

#include "solvers/detail/tension.hpp"
#include "solvers/geometry/grid.hpp"

namespace sinew {

/// A grid of texels in UV space. V points up, so it falls from row to row.
struct TexelWindow {
    Vec2 topLeft;  ///< the outer corner of the first texel
    Vec2 texel;    ///< a texel's size in U and V, > 0
    int width;
    int height;

    [[nodiscard]] Vec2 centre(int x, int y) const {
        return topLeft + Vec2((x + 0.5) * texel.x(), -(y + 0.5) * texel.y());
    }
    /// Texels from (x, y) on, which may lie outside this window.
    [[nodiscard]] TexelWindow part(int x, int y, int columns, int rows) const {
        return {topLeft + Vec2(x * texel.x(), -y * texel.y()), texel, columns, rows};
    }
    /// Each of its texels is `factor` of these a side.
    [[nodiscard]] TexelWindow coarser(int factor) const {
        return {topLeft, texel * factor, width / factor, height / factor};
    }
};

struct ChartedTriangle {
    Triangle points;
    UvChart chart;
    int triangle = 0;       ///< in the mesh
    int island = 0;         ///< counted from 0
    float metresPerUv = 0;  ///< the mean over the island
};

/// Fills in the last two members. Triangles are on one island if corners with the same point and UV link them.
void findIslands(std::span<ChartedTriangle> triangles);

using CornerStrains = std::array<Strain, 3>;  ///< in the triangle's chart

/// The strain at each triangle's points, which is the same on both sides of a seam. The exception is an island that is
/// strained evenly throughout: the step at its edge is then real, and no artefact of the triangles, so it stays sharp.
[[nodiscard]] std::vector<CornerStrains> cornerStrains(const TensionMesh& mesh,
                                                       std::span<const ChartedTriangle> triangles,
                                                       std::span<const Vec3f> deformed);

struct TensionTexel {
    Strain strain = Strain::Zero();  ///< in the triangle's chart
    int triangle = -1;               ///< -1 where there is no skin
};

/// Interpolates the strains across each triangle. Where UVs overlap the later triangle wins. A texel within `padding`
/// of an island, up to 63, takes the nearest one's value, so that filtering does not pull in the background.
[[nodiscard]] Grid<TensionTexel> rasteriseTension(std::span<const ChartedTriangle> triangles,
                                                  std::span<const CornerStrains> strains, const TexelWindow& window,
                                                  int padding);

}  // namespace sinew
