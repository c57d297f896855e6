/// A mesh's triangles paired into quads, each with a grid, and those grids packed into one sheet.
#pragma once

#include "solvers/geometry/mesh_geometry.hpp"

namespace sinew {

/// A quad, or a triangle as the half of one.
struct QuadPatch {
    std::array<int, 4> corners;    ///< in turn, from the grid's origin; a triangle has no third
    std::array<int, 2> triangles;  ///< at the origin, and across from it or -1
    Eigen::Vector2i cuts = Eigen::Vector2i::Ones();
    Eigen::Vector2i origin = Eigen::Vector2i::Zero();  ///< in the sheet
    std::vector<int> grid{};                           ///< its points, row by row

    [[nodiscard]] bool isQuad() const { return triangles[1] >= 0; }
    [[nodiscard]] int sideCount() const { return isQuad() ? 4 : 3; }
    [[nodiscard]] int cornerAt(int side) const { return corners[isQuad() ? side % 4 : std::array{0, 1, 3}[side % 3]]; }
    /// Where a side starts in the grid.
    [[nodiscard]] Eigen::Vector2i startOf(int side) const {
        const int corner = isQuad() ? side % 4 : std::array{0, 1, 3}[side % 3];
        return {corner == 1 || corner == 2 ? cuts.x() : 0, corner >= 2 ? cuts.y() : 0};
    }
    [[nodiscard]] int cutsOf(int side) const { return cuts[side % 2]; }
    [[nodiscard]] int indexOf(const Eigen::Vector2i& at) const { return at.y() * (cuts.x() + 1) + at.x(); }
};

/// The squarest quads are taken first.
[[nodiscard]] std::vector<QuadPatch> pairTriangles(const TriangleMesh& mesh, std::span<const int> triangles);

/// In shelves, the lowest patches first. Returns the sheet's size, with a spare row and column for filtering.
Eigen::Vector2i packPatches(std::span<QuadPatch> patches);

}  // namespace sinew
