/// The weights of the cotangent Laplacian, corner by corner.
#pragma once

#include "solvers/geometry/mesh_geometry.hpp"

namespace sinew {

/// Calls `visit(a, b, cosine, sine)` with the edge that faces each corner, and the cosine and sine of that corner's
/// angle, both times the lengths of its two sides [m^2]. A sliver's sine is 0, so callers bound the quotient.
template <class Visit>
void forEachCotangent(const TriangleMesh& mesh, const Visit& visit) {
    for (const Triangle& t : mesh.triangles)
        for (int c = 0; c < 3; ++c) {
            const int a = t[(c + 1) % 3];
            const int b = t[(c + 2) % 3];
            const Vec3f toA = mesh.points[a] - mesh.points[t[c]];
            const Vec3f toB = mesh.points[b] - mesh.points[t[c]];
            visit(a, b, toA.dot(toB), toA.cross(toB).norm());
        }
}

}  // namespace sinew
