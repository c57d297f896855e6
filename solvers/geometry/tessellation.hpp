#pragma once

#include "solvers/geometry/bend_metric.hpp"
#include "solvers/geometry/mesh_geometry.hpp"
#include "solvers/geometry/weights.hpp"

namespace sinew {

/// A mesh cut to about one length of edge. Triangles are paired into quads where they can be, and a quad is cut as
/// often each way as its sides ask for, so that a long, narrow one gets fine cells too.
struct Tessellation {
    Tessellation() = default;
    /// New points lie on a curved surface (Boubekeur and Alexa, "Phong Tessellation", 2008). `edge` [m].
    Tessellation(const TriangleMesh& coarse, std::span<const int> triangles, float edge, const BendMetric& metric = {});

    /// Bilinear in the sheet; 0 on a triangle that was left out.
    [[nodiscard]] float valueAt(std::span<const float> values, int triangle, const Vec3f& weights) const;

    TriangleMesh mesh;
    Weights sources;     ///< by point, over the coarse points
    bool isCut = false;  ///< or it has the coarse points alone

    /// The quads' and triangles' grids, side by side in one sheet. Its first texel is always zero.
    int sheetWidth = 0;
    Weights texels;                                      ///< row by row, over the points
    std::vector<std::array<Eigen::Vector2i, 3>> places;  ///< by coarse triangle: its corners' texels
};

}  // namespace sinew
