#pragma once

#include "solvers/geometry/mesh_geometry.hpp"
#include "solvers/geometry/weights.hpp"

namespace sinew {

/// Triangles cut evenly into smaller ones, which share the points on their edges.
struct Tessellation {
    Tessellation() = default;
    /// Each edge is cut into `cuts`. New points lie on a curved surface (Boubekeur and Alexa, "Phong Tessellation",
    /// 2008).
    Tessellation(const TriangleMesh& coarse, std::span<const int> triangles, int cuts);

    [[nodiscard]] int pointsPerTriangle() const { return (segments + 1) * (segments + 2) / 2; }
    /// The point that lies i segments towards a triangle's second corner and j towards its third.
    [[nodiscard]] int pointAt(int first, int i, int j) const {
        return grid[first + j * (2 * segments + 3 - j) / 2 + i];
    }
    /// Linear within the small triangles; 0 on a triangle that was not cut.
    [[nodiscard]] float valueAt(std::span<const float> values, int triangle, const Vec3f& weights) const;

    int segments = 1;
    TriangleMesh mesh;
    Weights sources;          ///< by point, over the coarse points
    std::vector<int> firsts;  ///< by coarse triangle, its start in `grid`, or -1
    std::vector<int> grid;
    std::vector<int> corners;  ///< by coarse point, its own number here, or -1
};

}  // namespace sinew
