/// The inside of a mesh, which may be open, in pieces, or inside out.
#pragma once

#include <cstdint>

#include "solvers/geometry/mesh_geometry.hpp"

namespace sinew {

using Vec3i = Eigen::Vector3i;

struct VoxelGrid {
    Vec3f corner;   ///< the least corner of voxel (0, 0, 0) [m]
    float spacing;  ///< [m]
    Vec3i sizes;

    [[nodiscard]] int stride(int axis) const { return axis == 0 ? 1 : axis == 1 ? sizes.x() : sizes.x() * sizes.y(); }
    [[nodiscard]] int indexOf(const Vec3i& voxel) const {
        return voxel.x() + sizes.x() * (voxel.y() + sizes.y() * voxel.z());
    }
    [[nodiscard]] bool holds(const Vec3i& voxel) const {
        return voxel.minCoeff() >= 0 && (sizes - voxel).minCoeff() > 0;
    }
    [[nodiscard]] Vec3i voxelAt(const Vec3f& point) const {
        return ((point - corner) / spacing).array().floor().cast<int>();
    }
    [[nodiscard]] Vec3f centreOf(const Vec3i& voxel) const {
        return corner + spacing * (voxel.cast<float>() + Vec3f::Constant(0.5F));
    }
};

struct Voxels {
    static constexpr std::uint8_t kSolid = 8;

    VoxelGrid grid;
    /// kSolid, and bit `axis` where the surface parts a voxel from the next along that axis, however thin the gap.
    std::vector<std::uint8_t> flags;

    [[nodiscard]] bool isSolid(int index) const { return (flags[index] & kSolid) != 0; }
    /// Whether a solid voxel is joined to the next along `axis`, which the grid must hold.
    [[nodiscard]] bool joinsNext(int index, int axis) const {
        return (flags[index] >> axis & 1) == 0 && isSolid(index + grid.stride(axis));
    }
};

/// A voxel is solid if the surface winds around it as seen along four of the six axial directions. Pieces that overlap
/// are joined. Where one piece passes through itself, as thighs may, the overlap is left empty and the sides apart.
[[nodiscard]] Voxels voxelise(const TriangleMesh& mesh, const VoxelGrid& grid);

}  // namespace sinew
