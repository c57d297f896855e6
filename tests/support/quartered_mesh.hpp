#pragma once

#include <map>

#include "solvers/geometry/mesh_geometry.hpp"

namespace sinew::test {

/// A mesh with each triangle cut into four, which follow each other. The old points keep their numbers.
struct QuarteredMesh {
    explicit QuarteredMesh(const TriangleMesh& coarse) : mesh{coarse.points, {}} {
        std::map<std::pair<int, int>, int> middles;
        const auto middleOf = [&](int a, int b) {
            const auto [found, isNew] = middles.emplace(std::minmax(a, b), count(mesh.points));
            if (!isNew) return found->second;
            mesh.points.emplace_back((coarse.points[a] + coarse.points[b]) / 2);
            edges.emplace_back(a, b);
            return found->second;
        };
        for (const auto& [a, b, c] : coarse.triangles) {
            const Triangle in{middleOf(a, b), middleOf(b, c), middleOf(c, a)};
            mesh.triangles.insert(mesh.triangles.end(), {in, {a, in[0], in[2]}, {b, in[1], in[0]}, {c, in[2], in[1]}});
        }
    }

    TriangleMesh mesh;
    std::vector<std::pair<int, int>> edges;  ///< by new point: the old ones that it lies midway between
};

}  // namespace sinew::test
