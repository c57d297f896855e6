#pragma once

#include "solvers/math.hpp"

namespace sinew {

/// Looks along its own -Z at `target`, which is relative to the frame's origin.
struct Camera {
    static constexpr double kHalfHeight = 0.25;  ///< of the usual view, at unit distance

    Vec3 target = Vec3::Zero();
    Quat orientation = Quat::Identity();
    double distance = 1;  ///< [m]
    Vec2 depthRange{0.01, 100};
    double halfHeight = kHalfHeight;
    Vec2 shift = Vec2::Zero();  ///< of the picture's centre from the axis, at unit distance

    [[nodiscard]] Vec3 eye() const { return target + orientation * Vec3(0, 0, distance); }
    /// `screen` runs from (0, 0) at the bottom left to (1, 1). The ray is one unit deep.
    [[nodiscard]] Vec3 ray(const Vec2& screen, double aspect) const;
    [[nodiscard]] Eigen::Matrix4f viewProjection(double aspect) const;
};

/// A view along `-toLight` of the sphere about `centre`, without perspective.
[[nodiscard]] Eigen::Matrix4f lightProjection(const Vec3& toLight, const Vec3& centre, double radius);

}  // namespace sinew
