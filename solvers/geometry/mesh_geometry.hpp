/// Measures and connectivity of a triangle mesh. Open, non-manifold and degenerate triangles are all allowed.
#pragma once

#include "solvers/math.hpp"
#include "solvers/ragged.hpp"

namespace sinew {

struct TriangleMesh {
    std::vector<Vec3f> points;
    std::vector<Triangle> triangles;
};

/// A third of the area times the normal of the triangles around each point [m^2].
[[nodiscard]] std::vector<Vec3f> areaNormals(std::span<const Vec3f> points, std::span<const Triangle> triangles);

/// Unit and area-weighted; +Y where a point has no area around it.
[[nodiscard]] std::vector<Vec3f> pointNormals(std::span<const Vec3f> points, std::span<const Triangle> triangles);

/// A third of the area of the triangles around each point [m^2].
[[nodiscard]] std::vector<float> pointAreas(std::span<const Vec3f> points, std::span<const Triangle> triangles);

/// The points that share an edge with each point, in rising order.
[[nodiscard]] Ragged<int> pointNeighbours(int pointCount, std::span<const Triangle> triangles);

/// The triangles around each point.
[[nodiscard]] Ragged<int> pointTriangles(int pointCount, std::span<const Triangle> triangles);

/// For each point, the number of the connected piece that it belongs to, counted from 0.
[[nodiscard]] std::vector<int> connectedPieces(const Ragged<int>& neighbours);

/// [m^3]; meaningful for a closed surface.
[[nodiscard]] double enclosedVolume(std::span<const Vec3f> points, std::span<const Triangle> triangles);

void append(const TriangleMesh& part, TriangleMesh& whole);

/// Along the mesh's edges, from the nearest of `sources` [m]; infinite on other pieces.
[[nodiscard]] std::vector<float> edgeDistances(std::span<const Vec3f> points, const Ragged<int>& neighbours,
                                               std::span<const int> sources);

[[nodiscard]] Box3f boundsOf(std::span<const Vec3f> points);

}  // namespace sinew
