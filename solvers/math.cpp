#include "solvers/math.hpp"

namespace sinew {

Quat rotationBetween(const Vec3& from, const Vec3& to) {
    const double lengths = std::sqrt(from.squaredNorm() * to.squaredNorm());
    if (lengths == 0) return Quat::Identity();
    const double w = lengths + from.dot(to);
    const Vec3 axis = w > 1e-12 * lengths ? from.cross(to) : from.unitOrthogonal();
    return Quat(w, axis.x(), axis.y(), axis.z()).normalized();
}

Quat frameFrom(const Vec3& x, const Vec3& yHint) {
    Mat3 axes;
    axes.col(0) = x.squaredNorm() > 0 ? x.normalized() : Vec3::UnitX();
    const Vec3 y = across(yHint, axes.col(0));
    axes.col(1) = y.squaredNorm() > 1e-12 * yHint.squaredNorm() ? y.normalized() : axes.col(0).unitOrthogonal();
    axes.col(2) = axes.col(0).cross(axes.col(1));
    return Quat(axes).normalized();
}

double twistAngle(const Quat& rotation, const Vec3& axis) {
    return std::remainder(2 * std::atan2(rotation.vec().dot(axis), rotation.w()), 2 * kPi);
}

double foldedAngle(double angle, double most) {
    return std::copysign(std::min(std::abs(angle), most * (kPi - std::abs(angle)) / (kPi - most)), angle);
}

Vec3 nearestAxis(const Vec3& direction) {
    Eigen::Index axis = 0;
    direction.cwiseAbs().maxCoeff(&axis);
    return Vec3::Unit(axis) * (direction[axis] < 0 ? -1.0 : 1.0);
}

}  // namespace sinew
