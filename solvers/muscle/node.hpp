/// The nodes of beams and membranes. Four muscles of one layout are solved together, one to a lane: a batch.
#pragma once

#include "solvers/simd/functions.hpp"

namespace sinew {

inline constexpr int kBatch = Doubles::kSize;

/// A translation [m] and a small rotation [rad]; or a force [N] and a moment [N m].
struct Vec6s {
    using Scalar = double;

    Vec3s translation, rotation;

    [[nodiscard]] static Vec6s Zero() { return {Vec3s::Zero(), Vec3s::Zero()}; }
    friend Vec6s operator+(const Vec6s& a, const Vec6s& b) {
        return {a.translation + b.translation, a.rotation + b.rotation};
    }
    friend Vec6s operator-(const Vec6s& a, const Vec6s& b) {
        return {a.translation - b.translation, a.rotation - b.rotation};
    }
    friend Vec6s operator*(const Vec6s& a, const Doubles& k) { return {a.translation * k, a.rotation * k}; }
    Vec6s& operator+=(const Vec6s& b) { return *this = *this + b; }
    Vec6s& operator-=(const Vec6s& b) { return *this = *this - b; }
    [[nodiscard]] Doubles dot(const Vec6s& b) const {
        return translation.dot(b.translation) + rotation.dot(b.rotation);
    }
};

/// A stiffness, damping or mass that is the same in every direction.
struct Isotropic {
    Doubles translation = 0;
    Doubles rotation = 0;

    friend Vec6s operator*(const Isotropic& k, const Vec6s& v) {
        return {k.translation * v.translation, k.rotation * v.rotation};
    }
    friend Isotropic operator*(const Isotropic& a, const Doubles& k) { return {a.translation * k, a.rotation * k}; }
    friend Isotropic operator+(const Isotropic& a, const Isotropic& b) {
        return {a.translation + b.translation, a.rotation + b.rotation};
    }
};

/// A section's X runs along the muscle, Y across its wide axis and Z across its narrow one.
struct BeamNode {
    Vec3 position = Vec3::Zero();
    Quat frame = Quat::Identity();
};

struct BeamNodes {
    Vec3s position = Vec3s::Zero();
    Quats frame = Quats::Identity();

    [[nodiscard]] BeamNode operator[](int lane) const { return {position[lane], frame[lane]}; }
    void set(int lane, const BeamNode& node) {
        position.set(lane, node.position);
        frame.set(lane, node.frame);
    }

    /// Exact to the sixth power of the turn.
    [[nodiscard]] BeamNodes moved(const Vec6s& change) const {
        const Doubles squared = change.rotation.squaredNorm();
        const Quats turn{change.rotation * (0.5 + squared * (1.0 / 24 + squared * (1.0 / 240))), 1};
        return {position + change.translation, (turn * frame).normalized()};
    }
    /// The translation and rotation that lead here from `from`.
    [[nodiscard]] Vec6s changeFrom(const BeamNodes& from) const {
        return {position - from.position, RotationVectors(frame * from.frame.conjugate()).vector};
    }
};

/// The same nodes in every lane.
[[nodiscard]] inline std::vector<BeamNodes> inLanes(std::span<const BeamNode> nodes) {
    std::vector<BeamNodes> lanes;
    for (const BeamNode& node : nodes) lanes.push_back({Vec3s::all(node.position), Quats::all(node.frame)});
    return lanes;
}

}  // namespace sinew
