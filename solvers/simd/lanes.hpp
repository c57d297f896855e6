/// Numbers that fill one 256-bit register: eight floats for eight points of skin, or four doubles for four muscles.
/// They are written as scalars are, with select() for a branch. A type's plural name marks it as lanes.
///
/// The whole program is built for one instruction set, which SINEW_ARCH names.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#define SINEW_INLINE [[gnu::always_inline]] inline

namespace sinew {

template <class Scalar>
struct alignas(32) Lanes {
    static constexpr int kSize = 32 / sizeof(Scalar);
    using Raw [[gnu::vector_size(32)]] = Scalar;
    using Mask = Lanes<std::conditional_t<sizeof(Scalar) == 4, std::int32_t, std::int64_t>>;  ///< all bits, or none

    Raw raw;

    Lanes() = default;
    SINEW_INLINE Lanes(Scalar each) {
        const Raw first{each};
        if constexpr (kSize == 4)
            raw = __builtin_shufflevector(first, first, 0, 0, 0, 0);
        else
            raw = __builtin_shufflevector(first, first, 0, 0, 0, 0, 0, 0, 0, 0);
    }
    SINEW_INLINE explicit Lanes(const Raw& all) : raw(all) {}

    /// From `valueAt(lane)`.
    template <class ValueAt>
    [[nodiscard]] SINEW_INLINE static Lanes of(const ValueAt& valueAt) {
        const auto at = [&](int lane) { return static_cast<Scalar>(valueAt(lane)); };
        if constexpr (kSize == 4)
            return Lanes(Raw{at(0), at(1), at(2), at(3)});
        else
            return Lanes(Raw{at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)});
    }
    [[nodiscard]] SINEW_INLINE static Lanes load(const Scalar* first) {
        Lanes loaded;
        std::memcpy(&loaded.raw, first, sizeof(Raw));
        return loaded;
    }
    SINEW_INLINE void store(Scalar* first) const { std::memcpy(first, &raw, sizeof(Raw)); }

    [[nodiscard]] SINEW_INLINE Scalar operator[](int lane) const { return raw[lane]; }
    SINEW_INLINE void set(int lane, Scalar value) { raw[lane] = value; }

    /// The values as another type of the same size; fractions are cut off.
    template <class Other>
    [[nodiscard]] SINEW_INLINE Lanes<Other> cast() const {
        return Lanes<Other>(__builtin_convertvector(raw, typename Lanes<Other>::Raw));
    }
    template <class Other>
    [[nodiscard]] SINEW_INLINE Lanes<Other> bitsAs() const {
        return Lanes<Other>((typename Lanes<Other>::Raw)raw);
    }

#define SINEW_ARITHMETIC(op)                                                                                \
    SINEW_INLINE friend Lanes operator op(const Lanes& a, const Lanes& b) { return Lanes(a.raw op b.raw); } \
    SINEW_INLINE Lanes& operator op##=(const Lanes& b) { return *this = *this op b; }
#define SINEW_COMPARISON(op)                                               \
    SINEW_INLINE friend Mask operator op(const Lanes& a, const Lanes& b) { \
        return Mask((typename Mask::Raw)(a.raw op b.raw));                 \
    }
    // clang-format off
    SINEW_ARITHMETIC(+) SINEW_ARITHMETIC(-) SINEW_ARITHMETIC(*) SINEW_ARITHMETIC(/) SINEW_ARITHMETIC(&) SINEW_ARITHMETIC(|)
    SINEW_COMPARISON(<) SINEW_COMPARISON(>) SINEW_COMPARISON(<=) SINEW_COMPARISON(>=) SINEW_COMPARISON(==) SINEW_COMPARISON(!=)
#undef SINEW_ARITHMETIC
#undef SINEW_COMPARISON

    SINEW_INLINE friend Lanes operator-(const Lanes& a) { return Lanes(-a.raw); }
    // clang-format on
    SINEW_INLINE friend Lanes operator~(const Lanes& a) { return Lanes(~a.raw); }

    SINEW_INLINE friend Lanes select(const Mask& mask, const Lanes& ifSet, const Lanes& ifClear) {
        return Lanes(mask.raw < 0 ? ifSet.raw : ifClear.raw);
    }
    SINEW_INLINE friend Lanes min(const Lanes& a, const Lanes& b) { return Lanes(b.raw < a.raw ? b.raw : a.raw); }
    SINEW_INLINE friend Lanes max(const Lanes& a, const Lanes& b) { return Lanes(a.raw < b.raw ? b.raw : a.raw); }
    SINEW_INLINE friend Lanes clamp(const Lanes& a, const Lanes& low, const Lanes& high) {
        return min(max(a, low), high);
    }
    SINEW_INLINE friend Lanes abs(const Lanes& a) { return max(a, -a); }
    SINEW_INLINE friend Lanes withSignOf(const Lanes& a, const Lanes& sign) { return select(sign < 0, -a, a); }
    SINEW_INLINE friend Lanes square(const Lanes& a) { return a * a; }
    SINEW_INLINE friend Lanes sqrt(const Lanes& a) {
        Lanes root;
#pragma omp simd
        for (int lane = 0; lane < kSize; ++lane) root.raw[lane] = std::sqrt(a.raw[lane]);
        return root;
    }
    /// 0 at `from`, 1 at `to`, flat at both. `from` may be the larger.
    SINEW_INLINE friend Lanes smoothstep(const Lanes& from, const Lanes& to, const Lanes& x) {
        const Lanes t = clamp((x - from) * (1 / (to - from)), 0, 1);
        return t * t * (3 - 2 * t);
    }

    [[nodiscard]] SINEW_INLINE Scalar least() const requires(kSize == 8) {
        const Lanes four = min(*this, Lanes(__builtin_shufflevector(raw, raw, 4, 5, 6, 7, 0, 1, 2, 3)));
        const Lanes two = min(four, Lanes(__builtin_shufflevector(four.raw, four.raw, 2, 3, 0, 1, 6, 7, 4, 5)));
        return min(two, Lanes(__builtin_shufflevector(two.raw, two.raw, 1, 0, 3, 2, 5, 4, 7, 6)))[0];
    }
    [[nodiscard]] SINEW_INLINE Scalar sum() const {
        Scalar total = 0;
        for (int lane = 0; lane < kSize; ++lane) total += raw[lane];
        return total;
    }
};

using Floats = Lanes<float>;
using Ints = Lanes<std::int32_t>;
using Doubles = Lanes<double>;

/// A bit for each lane of a mask.
[[nodiscard]] SINEW_INLINE unsigned bitsOf(const Ints& mask) {
#if defined(__AVX__)
    return __builtin_ia32_movmskps256(mask.bitsAs<float>().raw);
#else
    return (mask & Ints(Ints::Raw{1, 2, 4, 8, 16, 32, 64, 128})).sum();
#endif
}

/// Whether a mask is set in any lane.
template <class Integer>
[[nodiscard]] SINEW_INLINE bool any(const Lanes<Integer>& mask) {
    return bitsOf(mask.template bitsAs<std::int32_t>()) != 0;
}

/// Runs a kernel with its calls inlined, so that its lanes stay in registers.
template <class Work>
[[gnu::flatten, gnu::noinline]] void inlined(const Work& work) {
    work();
}

}  // namespace sinew
