/// A mesh's connectivity by block of points.
#pragma once

#include "solvers/geometry/mesh_geometry.hpp"
#include "solvers/simd/blocks.hpp"

namespace sinew {

/// Reorders `indices` by halving their box, down to runs of `group` that lie close together. `places` is by index.
void sortInSpace(std::span<int> indices, std::span<const Vec3f> places, int group = kBlock);

/// For each block, its points' first entries, then their second, and so on. A point that has run out gives itself.
[[nodiscard]] Ragged<Ints> rowsInBlocks(const Ragged<int>& rows);

/// The triangles around each point.
class TriangleFans {
public:
    TriangleFans() = default;
    explicit TriangleFans(const TriangleMesh& mesh);

    /// As areaNormals() gives them.
    [[nodiscard]] Vec3fs areaNormals(const PointField& points, int block) const {
        const Vec3fs own = points.block(block).xyz;
        const std::span<const Ints> corners = corners_[block];
        Vec3fs sum = Vec3fs::Zero();
        for (int k = 0; k < count(corners); k += 2)
            sum += (points.gather(corners[k]).xyz - own).cross(points.gather(corners[k + 1]).xyz - own);
        return sum / 6;
    }
    /// Of all the points, on every thread.
    [[nodiscard]] std::vector<Vec3f> areaNormals(std::span<const Vec3f> points) const;

private:
    Ragged<Ints> corners_;  ///< the other two of each triangle
};

}  // namespace sinew
