#include "solvers/geometry/surface_walk.hpp"
#include <algorithm>
#include <utility>

namespace sinew {

SurfaceWalk::SurfaceWalk(const TriangleMesh& mesh)
    : triangles_(mesh.triangles), across_(triangles_.size(), {-1, -1, -1}), starts_(mesh.points.size(), -1) {
    const Ragged<int> fans = pointTriangles(count(mesh.points), triangles_);
    for (int t = 0; t < count(triangles_); ++t) {
        for (int k = 0; k < 3; ++k) {
            starts_[triangles_[t][k]] = t;
            for (const int other : fans[triangles_[t][(k + 1) % 3]])
                if (other != t && std::ranges::count(triangles_[other], triangles_[t][(k + 2) % 3]) > 0)
                    across_[t][k] = other;
        }
    }
}

Vec3f SurfaceWalk::follow(std::span<const Vec4f> points, const Vec3f& target, int& triangle) const {
    constexpr int kMostSteps = 8;
    constexpr float kOnEdge = -0.02F;
    for (int step = 0, last = -1;; ++step) {
        const auto& [a, b, c] = triangles_[triangle];
        const Vec3f along = (points[b] - points[a]).head<3>();
        const Vec3f aside = (points[c] - points[a]).head<3>();
        const Vec3f to = target - points[a].head<3>();
        const Vec3f normal = along.cross(aside);
        const Vec2f far =
            Vec2f(to.cross(aside).dot(normal), along.cross(to).dot(normal)) / (normal.squaredNorm() + 1e-30F);
        const Vec3f weights(1 - far.sum(), far[0], far[1]);
        Eigen::Index least = 0;
        const bool isPast = weights.minCoeff(&least) < kOnEdge;
        const int next = across_[triangle][least];
        // Over a ridge, each side hands the target to the other.
        if (!isPast || next < 0 || next == last || step == kMostSteps)
            return weights.cwiseMax(0) / weights.cwiseMax(0).sum();
        last = std::exchange(triangle, next);
    }
}

}  // namespace sinew
