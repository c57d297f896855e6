/// The vector types and rotation helpers that every layer shares. Units are SI, angles radians.
#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <span>
#include <vector>

namespace sinew {

using Vec2f = Eigen::Vector2f;
using Vec3f = Eigen::Vector3f;
using Vec4f = Eigen::Vector4f;
using Mat2f = Eigen::Matrix2f;
using Mat3f = Eigen::Matrix3f;
using Quatf = Eigen::Quaternionf;
using Vec2 = Eigen::Vector2d;
using Vec3 = Eigen::Vector3d;
using Mat3 = Eigen::Matrix3d;
using Quat = Eigen::Quaterniond;
using Box3 = Eigen::AlignedBox3d;
using Box3f = Eigen::AlignedBox3f;
using Triangle = std::array<int, 3>;  ///< counter-clockwise seen from outside

inline constexpr double kPi = std::numbers::pi;
inline constexpr double kDegree = kPi / 180.0;
inline constexpr double kGravity = 9.81;  ///< [m/s^2], along -Y

/// A container's size as the signed type that indices use.
template <class Container>
[[nodiscard]] int count(const Container& items) {
    return static_cast<int>(std::size(items));
}

template <class T, class Scalar>
[[nodiscard]] T mix(const T& from, const T& to, Scalar t) {
    return from + (to - from) * t;
}

/// With a fourth number of zero, so that it fills a register.
[[nodiscard]] inline Vec4f padded(const Vec3f& v) { return {v.x(), v.y(), v.z(), 0}; }

/// 0 at `from`, 1 at `to`, flat at both. `from` may be the larger.
template <class Scalar>
[[nodiscard, gnu::always_inline]] inline Scalar smoothstep(Scalar from, Scalar to, Scalar x) {
    const Scalar t = std::clamp((x - from) / (to - from), Scalar(0), Scalar(1));
    return t * t * (3 - 2 * t);
}

/// The uniform Catmull-Rom curve from `b` (t = 0) to `c` (t = 1).
template <class T, class Scalar>
[[nodiscard]] T catmullRom(const T& a, const T& b, const T& c, const T& d, Scalar t) {
    return b + ((c - a) + (a * 2 - b * 5 + c * 4 - d + ((b - c) * 3 + d - a) * t) * t) * (t / 2);
}

/// The Catmull-Rom curve through `points` at `at`, from 0 to size - 1. The ends continue straight.
template <class T>
[[nodiscard]] T splineAt(const std::vector<T>& points, double at) {
    const int last = count(points) - 1;
    const int i = std::clamp(static_cast<int>(at), 0, last - 1);
    const T before = i > 0 ? points[i - 1] : T(points[0] * 2 - points[1]);
    const T after = i + 2 <= last ? points[i + 2] : T(points[last] * 2 - points[last - 1]);
    return catmullRom(before, points[i], points[i + 1], after, at - i);
}

/// How far along the segment from `a` to `b` its nearest point to `point` lies, from 0 to 1.
template <class Vector>
[[nodiscard]] typename Vector::Scalar segmentFraction(const Vector& point, const Vector& a, const Vector& b) {
    using Scalar = typename Vector::Scalar;
    const Scalar along = (point - a).dot(b - a) / std::max((b - a).squaredNorm(), Scalar(1e-20));
    return std::clamp(along, Scalar(0), Scalar(1));
}

/// The part of `v` that is square to the unit vector `axis`.
[[nodiscard]] inline Vec3 across(const Vec3& v, const Vec3& axis) { return v - axis * axis.dot(v); }

[[nodiscard]] inline double angleBetween(const Vec3& a, const Vec3& b) {
    return std::atan2(a.cross(b).norm(), a.dot(b));
}

/// Axis times angle of the shorter way round.
[[nodiscard]] inline Vec3 toRotationVector(const Quat& rotation) {
    const double s = rotation.vec().squaredNorm();
    // Most turns are small, and there the series of asin(x) / x is exact to rounding and far quicker.
    const double gain = s < 0.005
                            ? 1 + s * (1.0 / 6 + s * (3.0 / 40 + s * (5.0 / 112 + s * (35.0 / 1152 + s * 63.0 / 2816))))
                            : std::atan2(std::sqrt(s), std::abs(rotation.w())) / std::sqrt(s);
    return rotation.vec() * std::copysign(2 * gain, rotation.w());
}

[[nodiscard]] inline Quat fromRotationVector(const Vec3& turn) {
    const double s = turn.squaredNorm() / 4;
    const bool isSmall = s < 0.005;
    const double sinc = isSmall ? 1 - s * (1.0 / 6 - s * (1.0 / 120 - s * (1.0 / 5040 - s / 362880)))
                                : std::sin(std::sqrt(s)) / std::sqrt(s);
    const Vec3 part = turn * (sinc / 2);
    return {isSmall ? std::sqrt(1 - s * sinc * sinc) : std::cos(std::sqrt(s)), part.x(), part.y(), part.z()};
}

/// The smallest rotation that takes the direction `from` to the direction `to`.
[[nodiscard]] Quat rotationBetween(const Vec3& from, const Vec3& to);

/// The frame whose X is along `x` and whose Y is as near `yHint` as it can be.
[[nodiscard]] Quat frameFrom(const Vec3& x, const Vec3& yHint);

/// How far `rotation` turns about the unit `axis`, from -pi to pi, once its swing is taken out.
[[nodiscard]] double twistAngle(const Quat& rotation, const Vec3& axis);

/// `angle` as far as `most`; past that it falls back to none at half a turn, so it never jumps [rad].
[[nodiscard]] double foldedAngle(double angle, double most);

/// The signed coordinate axis nearest to `direction`.
[[nodiscard]] Vec3 nearestAxis(const Vec3& direction);

/// A rotation followed by a translation.
struct Rigid {
    Quat rotation = Quat::Identity();
    Vec3 translation = Vec3::Zero();

    [[nodiscard]] Vec3 operator*(const Vec3& point) const { return rotation * point + translation; }
    [[nodiscard]] Rigid operator*(const Rigid& first) const {
        return {rotation * first.rotation, *this * first.translation};
    }
    [[nodiscard]] Rigid inverse() const { return {rotation.conjugate(), rotation.conjugate() * -translation}; }
    [[nodiscard]] static Rigid about(const Vec3& pivot, const Quat& turn) { return {turn, pivot - turn * pivot}; }
};

}  // namespace sinew
