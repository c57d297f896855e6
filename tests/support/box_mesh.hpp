#pragma once

#include "solvers/geometry/mesh_geometry.hpp"

namespace sinew::test {

inline TriangleMesh boxMesh(const Box3f& box) {
    TriangleMesh mesh;
    for (int k = 0; k < 8; ++k) mesh.points.push_back(box.corner(static_cast<Box3f::CornerType>(k)));
    mesh.triangles = {{0, 2, 1}, {1, 2, 3}, {4, 5, 6}, {5, 7, 6}, {0, 1, 4}, {1, 5, 4},
                      {2, 6, 3}, {3, 6, 7}, {0, 4, 2}, {2, 4, 6}, {1, 3, 5}, {3, 7, 5}};
    return mesh;
}

}  // namespace sinew::test
