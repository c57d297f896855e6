#pragma once

#include <limits>

#include "solvers/simd/lanes.hpp"

namespace sinew {

/// Both schemes are implicit. Backward Euler adds damping that depends on the step; BDF2 adds almost none.
enum class TimeScheme { Bdf2, BackwardEuler };

/// The rate of change at the new time, from the change over this step and over the one before.
struct RateStencil {
    double current;   ///< [1/s]
    double previous;  ///< [1/s]

    RateStencil(TimeScheme scheme, double step)
        : current((scheme == TimeScheme::Bdf2 ? 1.5 : 1.0) / step),
          previous((scheme == TimeScheme::Bdf2 ? -0.5 : 0.0) / step) {}

    template <class Vector>
    [[nodiscard]] Vector rate(const Vector& change, const Vector& previousChange) const {
        using Scalar = typename Vector::Scalar;
        return change * static_cast<Scalar>(current) + previousChange * static_cast<Scalar>(previous);
    }
};

/// How much of the acceleration of what carries it a mass feels. Flesh stiffens as it is sheared, so a hard jolt
/// moves it little farther than a firm one.
template <class Scalar>
struct Jiggle {
    Lanes<Scalar> share = 1;
    Scalar hardest = std::numeric_limits<Scalar>::infinity();  ///< [m/s^2]; approached smoothly

    [[nodiscard]] Lanes<Scalar> shareOf(const Lanes<Scalar>& squaredAcceleration) const {
        return share / sqrt(1 + squaredAcceleration * (1 / (hardest * hardest)));
    }
};

/// What the schemes remember of one moving quantity.
template <class Vector>
struct MotionHistory {
    Vector change = Vector::Zero();  ///< over the last step
    Vector velocity = Vector::Zero();
    Vector velocityChange = Vector::Zero();

    [[nodiscard]] Vector velocityAfter(const Vector& nextChange, const RateStencil& stencil) const {
        return stencil.rate(nextChange, change);
    }
    [[nodiscard]] Vector accelerationAt(const Vector& nextVelocity, const RateStencil& stencil) const {
        return stencil.rate<Vector>(nextVelocity - velocity, velocityChange);
    }
    [[nodiscard]] Vector accelerationAfter(const Vector& nextChange, const RateStencil& stencil) const {
        return accelerationAt(velocityAfter(nextChange, stencil), stencil);
    }
    void advance(const Vector& nextChange, const RateStencil& stencil) {
        const Vector nextVelocity = velocityAfter(nextChange, stencil);
        velocityChange = nextVelocity - velocity;
        velocity = nextVelocity;
        change = nextChange;
    }
    /// The history of something that has always moved at `steadyVelocity`.
    [[nodiscard]] static MotionHistory steady(const Vector& steadyVelocity, double step) {
        return {steadyVelocity * static_cast<typename Vector::Scalar>(step), steadyVelocity, Vector::Zero()};
    }
};

}  // namespace sinew
