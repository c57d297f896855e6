#include "solvers/geometry/distance_field.hpp"

namespace sinew {
namespace {

/// Each voxel's nearest point of the mesh, if it lies next to the mesh; else far away.
std::vector<Vec3f> nearestOnSurface(const TriangleMesh& mesh, const VoxelGrid& grid) {
    std::vector<Vec3f> nearest(grid.sizes.prod(), Vec3f::Constant(1e6F));
    for (const Triangle& t : mesh.triangles) {
        const Vec3f& first = mesh.points[t[0]];
        const Vec3f along = mesh.points[t[1]] - first;
        const Vec3f across = mesh.points[t[2]] - first;
        const Vec3f normal = along.cross(across).normalized();
        const int steps = 1 + static_cast<int>(1.5F * std::max(along.norm(), across.norm()) / grid.spacing);
        for (int i = 0; i <= steps; ++i) {
            for (int j = 0; i + j <= steps; ++j) {
                const Vec3f sample = first + (along * i + across * j) / steps;
                const Vec3i voxel = grid.voxelAt(sample);
                const Vec3f centre = grid.centreOf(voxel);
                const Vec3f foot = mix(sample, Vec3f(centre - normal * normal.dot(centre - sample)), 0.5F);
                Vec3f& kept = nearest[grid.indexOf(voxel)];
                if ((foot - centre).squaredNorm() < (kept - centre).squaredNorm()) kept = foot;
            }
        }
    }
    return nearest;
}

/// Hands nearest points on from voxel to voxel (Danielsson 1980), as offsets from their centres.
void sweepOffsets(const VoxelGrid& grid, std::vector<Vec3f>& offsets) {
    const Vec3i& sizes = grid.sizes;
    for (int pass = 0; pass < 4; ++pass) {
        const Vec3i way(pass % 2 == 0 ? 1 : -1, pass == 0 || pass == 3 ? 1 : -1, pass < 2 ? 1 : -1);
        const Vec3i start = (way.array() > 0).select(Vec3i::Ones(), sizes - Vec3i::Constant(2));
        const Vec3f step = way.cast<float>() * grid.spacing;
        const int backInY = way.y() * grid.stride(1);
        const int backInZ = way.z() * grid.stride(2);
        for (int k = 0, z = start.z(); k + 1 < sizes.z(); ++k, z += way.z()) {
            for (int j = 0, y = start.y(); j + 1 < sizes.y(); ++j, y += way.y()) {
                int index = grid.indexOf({start.x(), y, z});
                Vec3f last = offsets[index - way.x()];
                for (int i = 0; i + 1 < sizes.x(); ++i, index += way.x()) {
                    Vec3f best = offsets[index];
                    float least = best.squaredNorm();
                    const auto offer = [&](const Vec3f& offered) {
                        if (offered.squaredNorm() >= least) return;
                        best = offered;
                        least = offered.squaredNorm();
                    };
                    offer(last - Vec3f(step.x(), 0, 0));
                    offer(offsets[index - backInY] - Vec3f(0, step.y(), 0));
                    offer(offsets[index - backInZ] - Vec3f(0, 0, step.z()));
                    offsets[index] = last = best;
                }
            }
        }
    }
}

}  // namespace

DistanceField::DistanceField(const TriangleMesh& mesh, float spacing, float margin)
    : bounds_(boundsOf(mesh.points)),
      grid_{bounds_.min() - Vec3f::Constant(margin), spacing,
            ((bounds_.sizes().array() + 2 * margin) / spacing).cast<int>() + 1} {
    std::vector<Vec3f> offsets = nearestOnSurface(mesh, grid_);
    for (int z = 0, index = 0; z < grid_.sizes.z(); ++z)
        for (int y = 0; y < grid_.sizes.y(); ++y)
            for (int x = 0; x < grid_.sizes.x(); ++x) offsets[index++] -= grid_.centreOf({x, y, z});
    sweepOffsets(grid_, offsets);
    const Voxels voxels = voxelise(mesh, grid_);
    const float farthest = bounds_.diagonal().norm() + margin;
    distances_.resize(offsets.size() + 2);  // at() reads four in a row
    for (int i = 0; i < count(offsets); ++i)
        distances_[i] = std::min(offsets[i].norm(), farthest) * (voxels.isSolid(i) ? -1.0F : 1.0F);
}

[[gnu::flatten]] Floats DistanceField::at(const Vec3fs& points) const {
    const Vec3fs wanted = (points - Vec3fs::all(grid_.centreOf(Vec3i::Zero()))) * (1 / grid_.spacing);
    const Vec3fs local = wanted.cwiseMax({1, 1, 1}).cwiseMin(Vec3fs::all(grid_.sizes.cast<float>().array() - 2.001F));
    const Ints x = local.x.cast<int>();
    const Ints y = local.y.cast<int>();
    const Ints z = local.z.cast<int>();
    const Ints first = x + y * grid_.stride(1) + z * grid_.stride(2);
    const auto alongX = [&](int offset) {
        const Vec3fs run = gatherFours([&](int lane) { return &distances_[first[lane] + offset]; }).xyz;
        return mix(run.x, run.y, local.x - x.cast<float>());
    };
    const auto alongY = [&](int offset) {
        return mix(alongX(offset), alongX(offset + grid_.stride(1)), local.y - y.cast<float>());
    };
    return mix(alongY(0), alongY(grid_.stride(2)), local.z - z.cast<float>()) + grid_.spacing * (wanted - local).norm();
}

}  // namespace sinew
