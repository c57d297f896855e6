#pragma once

#include "solvers/geometry/voxels.hpp"
#include "solvers/simd/blocks.hpp"

namespace sinew {

/// The signed distance to a closed mesh, sampled on a grid.
class DistanceField {
public:
    /// It reaches `margin` [m] past the mesh's bounds.
    DistanceField(const TriangleMesh& mesh, float spacing, float margin);

    /// Beyond the grid it grows with the distance from that.
    [[nodiscard]] Floats at(const Vec3fs& points) const;
    [[nodiscard]] float at(const Vec3f& point) const { return at(Vec3fs::all(point))[0]; }
    [[nodiscard]] const Box3f& bounds() const { return bounds_; }  ///< of the mesh

private:
    Box3f bounds_;
    VoxelGrid grid_;
    std::vector<float> distances_;
};

}  // namespace sinew
