#include "app/render/camera.hpp"

namespace sinew {
namespace {

Eigen::Matrix4d viewFrom(const Vec3& eye, const Quat& orientation) {
    return (Eigen::Translation3d(eye) * orientation).inverse().matrix();
}

}  // namespace

Vec3 Camera::ray(const Vec2& screen, double aspect) const {
    return orientation * Vec3(shift.x() + (2 * screen.x() - 1) * halfHeight * aspect,
                              shift.y() + (2 * screen.y() - 1) * halfHeight, -1);
}

Eigen::Matrix4f Camera::viewProjection(double aspect) const {
    const double near = depthRange.x();
    const double far = depthRange.y();
    Eigen::Matrix4d projection =
        Eigen::Vector4d(1 / (halfHeight * aspect), 1 / halfHeight, (near + far) / (near - far), 0).asDiagonal();
    projection(0, 2) = shift.x() * projection(0, 0);
    projection(1, 2) = shift.y() * projection(1, 1);
    projection(2, 3) = 2 * near * far / (near - far);
    projection(3, 2) = -1;
    return (projection * viewFrom(eye(), orientation)).cast<float>();
}

Eigen::Matrix4f lightProjection(const Vec3& toLight, const Vec3& centre, double radius) {
    return (Eigen::Vector4d(1 / radius, 1 / radius, -1 / radius, 1).asDiagonal() *
            viewFrom(centre, rotationBetween(Vec3::UnitZ(), toLight)))
        .cast<float>();
}

}  // namespace sinew
