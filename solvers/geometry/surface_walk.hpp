/// Follows a point that slides over a mesh, from triangle to triangle.
#pragma once

#include "solvers/geometry/mesh_geometry.hpp"

namespace sinew {

class SurfaceWalk {
public:
    SurfaceWalk() = default;
    explicit SurfaceWalk(const TriangleMesh& mesh);

    /// One of the point's triangles, or -1.
    [[nodiscard]] int startAt(int point) const { return starts_[point]; }
    [[nodiscard]] const Triangle& corners(int triangle) const { return triangles_[triangle]; }

    /// Moves `triangle` a few steps towards the one under `target`, and returns the nearest barycentric place in it.
    /// The mesh's points are padded to four numbers.
    [[nodiscard]] Vec3f follow(std::span<const Vec4f> points, const Vec3f& target, int& triangle) const;

private:
    std::vector<Triangle> triangles_;
    std::vector<Triangle> across_;  ///< by triangle and corner: the triangle past the opposite edge, or -1
    std::vector<int> starts_;
};

}  // namespace sinew
