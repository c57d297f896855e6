/// Vectors, rotations and 3x3 matrices of lanes. Their methods follow Eigen's.
#pragma once

#include "solvers/math.hpp"
#include "solvers/simd/lanes.hpp"

namespace sinew {

template <class T>
struct Vectors {
    using Scalar = T;
    using Real = Lanes<T>;
    using One = Eigen::Vector3<T>;

    Real x, y, z;

    [[nodiscard]] static Vectors Zero() { return {0, 0, 0}; }
    [[nodiscard]] static Vectors all(const One& each) { return {each.x(), each.y(), each.z()}; }
    /// From `valueAt(lane)`.
    template <class ValueAt>
    [[nodiscard]] static Vectors of(const ValueAt& valueAt) {
        std::array<One, Real::kSize> each;
        for (int lane = 0; lane < Real::kSize; ++lane) each[lane] = valueAt(lane);
        const auto along = [&](int axis) { return Real::of([&](int lane) { return each[lane][axis]; }); };
        return {along(0), along(1), along(2)};
    }
    [[nodiscard]] One operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
    void set(int lane, const One& value) {
        x.set(lane, value.x());
        y.set(lane, value.y());
        z.set(lane, value.z());
    }

    friend Vectors operator+(const Vectors& a, const Vectors& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Vectors operator-(const Vectors& a, const Vectors& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Vectors operator-(const Vectors& a) { return {-a.x, -a.y, -a.z}; }
    friend Vectors operator*(const Vectors& a, const Real& k) { return {a.x * k, a.y * k, a.z * k}; }
    friend Vectors operator*(const Real& k, const Vectors& a) { return a * k; }
    friend Vectors operator/(const Vectors& a, const Real& k) { return a * (1 / k); }
    Vectors& operator+=(const Vectors& b) { return *this = *this + b; }
    Vectors& operator-=(const Vectors& b) { return *this = *this - b; }
    friend Vectors select(const typename Real::Mask& mask, const Vectors& a, const Vectors& b) {
        return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
    }

    [[nodiscard]] Vectors cwiseProduct(const Vectors& b) const { return {x * b.x, y * b.y, z * b.z}; }
    [[nodiscard]] Vectors cwiseMin(const Vectors& b) const { return {min(x, b.x), min(y, b.y), min(z, b.z)}; }
    [[nodiscard]] Vectors cwiseMax(const Vectors& b) const { return {max(x, b.x), max(y, b.y), max(z, b.z)}; }
    [[nodiscard]] Real dot(const Vectors& b) const { return x * b.x + y * b.y + z * b.z; }
    [[nodiscard]] Vectors cross(const Vectors& b) const {
        return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
    }
    [[nodiscard]] Real squaredNorm() const { return dot(*this); }
    [[nodiscard]] Real norm() const { return sqrt(squaredNorm()); }
    /// Zero stays zero.
    [[nodiscard]] Vectors normalized() const { return *this / sqrt(squaredNorm() + std::numeric_limits<T>::min()); }
    /// The part that is square to the unit vector `axis`.
    [[nodiscard]] Vectors across(const Vectors& axis) const { return *this - axis * axis.dot(*this); }
};

template <class T>
struct Matrices {
    using Real = Lanes<T>;
    using Vector = Vectors<T>;

    Vector x, y, z;  ///< the columns

    [[nodiscard]] static Matrices Zero() { return {Vector::Zero(), Vector::Zero(), Vector::Zero()}; }
    [[nodiscard]] static Matrices all(const Eigen::Matrix3<T>& each) {
        return {Vector::all(each.col(0)), Vector::all(each.col(1)), Vector::all(each.col(2))};
    }
    /// a b^T
    [[nodiscard]] static Matrices outer(const Vector& a, const Vector& b) { return {a * b.x, a * b.y, a * b.z}; }
    /// The matrix of `v.cross(...)`.
    [[nodiscard]] static Matrices skew(const Vector& v) { return {{0, v.z, -v.y}, {-v.z, 0, v.x}, {v.y, -v.x, 0}}; }

    friend Matrices operator+(const Matrices& a, const Matrices& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Matrices operator-(const Matrices& a, const Matrices& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Matrices operator-(const Matrices& a) { return {-a.x, -a.y, -a.z}; }
    friend Matrices operator*(const Matrices& a, const Real& k) { return {a.x * k, a.y * k, a.z * k}; }
    friend Vector operator*(const Matrices& a, const Vector& v) { return a.x * v.x + a.y * v.y + a.z * v.z; }
    friend Matrices operator*(const Matrices& a, const Matrices& b) { return {a * b.x, a * b.y, a * b.z}; }
    Matrices& operator+=(const Matrices& b) { return *this = *this + b; }

    /// Takes off a b, in fewer operations than the two operators would.
    void subtractProduct(const Matrices& a, const Matrices& b) {
        const auto less = [&](const Vector& column, const Vector& v) {
            return column - a.x * v.x - a.y * v.y - a.z * v.z;
        };
        x = less(x, b.x);
        y = less(y, b.y);
        z = less(z, b.z);
    }
    void addToDiagonal(const Vector& v) {
        x.x += v.x;
        y.y += v.y;
        z.z += v.z;
    }
    void addToDiagonal(const Real& k) { addToDiagonal({k, k, k}); }
    /// Times the diagonal matrix of `v`.
    [[nodiscard]] Matrices scaled(const Vector& v) const { return {x * v.x, y * v.y, z * v.z}; }
    [[nodiscard]] Vector diagonal() const { return {x.x, y.y, z.z}; }
    [[nodiscard]] Matrices transpose() const { return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}; }
    /// The upper triangle, mirrored. The compiler then drops the work that gave the lower one.
    [[nodiscard]] Matrices symmetric() const { return symmetric(diagonal(), aboveDiagonal()); }
    /// The entries yz, xz and xy.
    [[nodiscard]] Vector aboveDiagonal() const { return {z.y, z.x, y.x}; }
    [[nodiscard]] static Matrices symmetric(const Vector& diagonal, const Vector& above) {
        return {{diagonal.x, above.z, above.y}, {above.z, diagonal.y, above.x}, {above.y, above.x, diagonal.z}};
    }
    /// Of symmetric().
    [[nodiscard]] Matrices symmetricInverse() const {
        const Matrices m = symmetric();
        const Matrices adjugate = Matrices{m.y.cross(m.z), m.z.cross(m.x), m.x.cross(m.y)}.symmetric();
        return adjugate * (1 / m.z.dot(adjugate.z));
    }
};

/// Quaternions, unit unless they are being summed.
template <class T>
struct Rotations {
    using Real = Lanes<T>;
    using Vector = Vectors<T>;
    using One = Eigen::Quaternion<T>;

    Vector vec;
    Real w;

    [[nodiscard]] static Rotations Identity() { return {Vector::Zero(), 1}; }
    [[nodiscard]] static Rotations all(const One& each) { return {Vector::all(each.vec()), each.w()}; }
    template <class ValueAt>
    [[nodiscard]] static Rotations of(const ValueAt& valueAt) {
        Rotations each = Identity();
        for (int lane = 0; lane < Real::kSize; ++lane) each.set(lane, valueAt(lane));
        return each;
    }
    [[nodiscard]] One operator[](int lane) const { return {w[lane], vec.x[lane], vec.y[lane], vec.z[lane]}; }
    void set(int lane, const One& value) {
        vec.set(lane, value.vec());
        w.set(lane, value.w());
    }

    friend Rotations operator+(const Rotations& a, const Rotations& b) { return {a.vec + b.vec, a.w + b.w}; }
    friend Rotations operator*(const Rotations& a, const Real& k) { return {a.vec * k, a.w * k}; }
    friend Rotations operator*(const Rotations& a, const Rotations& b) {
        return {a.w * b.vec + b.w * a.vec + a.vec.cross(b.vec), a.w * b.w - a.vec.dot(b.vec)};
    }
    friend Vector operator*(const Rotations& a, const Vector& v) {
        const Vector half = a.vec.cross(v);
        const Vector whole = half + half;
        return v + a.w * whole + a.vec.cross(whole);
    }
    friend Rotations select(const typename Real::Mask& mask, const Rotations& a, const Rotations& b) {
        return {select(mask, a.vec, b.vec), select(mask, a.w, b.w)};
    }

    [[nodiscard]] Rotations conjugate() const { return {-vec, w}; }
    [[nodiscard]] Real dot(const Rotations& b) const { return vec.dot(b.vec) + w * b.w; }
    [[nodiscard]] Rotations normalized() const { return *this * (1 / sqrt(dot(*this))); }
    /// `t` of the shorter way to `to`; evenly only for small turns, and at 0, 0.5 and 1.
    [[nodiscard]] Rotations towards(const Rotations& to, const Real& t) const {
        return (*this * (1 - t) + to * withSignOf(t, dot(to))).normalized();
    }
    [[nodiscard]] Matrices<T> matrix() const {
        const auto& [x, y, z] = vec;
        const auto [x2, y2, z2] = vec + vec;
        return {{1 - y * y2 - z * z2, x * y2 + w * z2, x * z2 - w * y2},
                {x * y2 - w * z2, 1 - x * x2 - z * z2, y * z2 + w * x2},
                {x * z2 + w * y2, y * z2 - w * x2, 1 - x * x2 - y * y2}};
    }
    /// A model is made in a pose that already carries gravity, so only gravity's change of direction acts on flesh
    /// that has turned from that pose by this [m/s^2].
    [[nodiscard]] Vector gravityChange() const { return (matrix().y - Vector{0, 1, 0}) * static_cast<T>(kGravity); }
};

using Vec3fs = Vectors<float>;
using Mat3fs = Matrices<float>;
using Quatfs = Rotations<float>;
using Vec3s = Vectors<double>;
using Mat3s = Matrices<double>;
using Quats = Rotations<double>;

}  // namespace sinew
