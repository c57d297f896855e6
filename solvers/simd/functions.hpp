/// Functions of four doubles at once, exact to about rounding.
#pragma once

#include "solvers/simd/vectors.hpp"

namespace sinew {

/// The sum of `term(k)` x^k, for k below `Terms`. Even and odd terms are summed side by side, for speed.
template <int Terms, class Term>
[[nodiscard]] Doubles series(const Doubles& x, const Term& term) {
    static_assert(Terms % 2 == 0);
    const Doubles squared = x * x;
    Doubles even = term(Terms - 2);
    Doubles odd = term(Terms - 1);
#pragma GCC unroll 8
    for (int k = Terms - 4; k >= 0; k -= 2) {
        even = even * squared + term(k);
        odd = odd * squared + term(k + 1);
    }
    return even + odd * x;
}

/// Added to a double, it leaves the nearest integer in the low bits.
inline constexpr double kRounder = 0x1.8p52;

[[nodiscard]] inline Doubles exp(const Doubles& x) {
    static constexpr std::array<double, 12> kFactorials{1,   1,    2,     6,      24,      120,
                                                        720, 5040, 40320, 362880, 3628800, 39916800};
    const Doubles held = clamp(x, -700, 700);
    const Doubles doublings = held * std::numbers::log2e + kRounder;
    const Doubles::Mask power((doublings.bitsAs<std::int64_t>().raw & 0xFFF) + 1023);
    return series<12>(held - (doublings - kRounder) * std::numbers::ln2, [](int k) { return 1 / kFactorials[k]; }) *
           Lanes<std::uint64_t>(power.bitsAs<std::uint64_t>().raw << 52).bitsAs<double>();
}

/// `x` > 0.
[[nodiscard]] inline Doubles log(const Doubles& x) {
    using Bits = Lanes<std::uint64_t>;
    const Bits exponent((x * std::numbers::sqrt2).bitsAs<std::uint64_t>().raw >> 52);
    const Doubles near1 = x * Bits((2046 - exponent.raw) << 52).bitsAs<double>();
    const Doubles doublings =
        (Doubles(kRounder).bitsAs<std::uint64_t>() + exponent).bitsAs<double>() - (kRounder + 1023);
    const Doubles t = (near1 - 1) / (near1 + 1);
    return doublings * std::numbers::ln2 + t * series<10>(t * t, [](int k) { return 2.0 / (2 * k + 1); });
}

[[nodiscard]] inline Doubles pow(const Doubles& x, const Doubles& power) { return exp(power * log(x)); }

/// A rotation, the shorter way round. With t the tangent of a quarter of its angle:
struct RotationVectors {
    Vec3s vector;            ///< axis times angle
    Doubles squaredTangent;  ///< t^2
    Doubles arcOverTangent;  ///< atan(t) / t

    explicit RotationVectors(const Quats& rotation) {
        const Doubles scale = 1 / (1 + abs(rotation.w));
        squaredTangent = rotation.vec.squaredNorm() * square(scale);
        arcOverTangent = 1;
        Doubles small = squaredTangent;
        while (any(small > 0.01)) {  // halves the angle
            const Doubles shrink = 1 / (1 + sqrt(1 + small));
            small *= square(shrink);
            arcOverTangent *= 2 * shrink;
        }
        arcOverTangent *= series<8>(-small, [](int k) { return 1.0 / (2 * k + 1); });
        vector = rotation.vec * withSignOf(4 * scale * arcOverTangent, rotation.w);
    }
};

/// The smallest rotation that takes the direction `from` to the direction `to`.
[[nodiscard]] inline Quats rotationBetween(const Vec3s& from, const Vec3s& to) {
    const Doubles lengths = sqrt(from.squaredNorm() * to.squaredNorm());
    Quats rotation{from.cross(to), lengths + from.dot(to)};
    if (const Doubles::Mask isOpposed = rotation.w <= 1e-12 * lengths; any(isOpposed))
        rotation =
            select(isOpposed, Quats::of([&](int lane) { return rotationBetween(from[lane], to[lane]); }), rotation);
    return rotation.normalized();
}

}  // namespace sinew
