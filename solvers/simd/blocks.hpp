/// Points are worked on in blocks of eight, one to a lane. The last block is padded.
#pragma once

#include <omp.h>

#include <bit>

#include "solvers/simd/vectors.hpp"

namespace sinew {

inline constexpr int kBlock = Floats::kSize;

[[nodiscard]] inline int blocksFor(int points) { return (points + kBlock - 1) / kBlock; }

[[nodiscard]] inline Ints pointsOf(int block) { return Ints(Ints::Raw{0, 1, 2, 3, 4, 5, 6, 7}) + block * kBlock; }

/// Calls `work(i)` for this thread's share of 0 to `size` - 1, then waits for the others in its parallel region.
/// Work that writes only its own block gives the same bits at any thread count.
template <class Work>
void parallelFor(int size, const Work& work, bool waits = true) {
    const int first = size * omp_get_thread_num() / omp_get_num_threads();
    const int end = size * (omp_get_thread_num() + 1) / omp_get_num_threads();
    inlined([&] {
        for (int i = first; i < end; ++i) work(i);
    });
    if (waits) {
#pragma omp barrier
    }
}

/// The same for uneven work: each thread takes the next `i` when it is free.
template <class Work>
void parallelForDynamic(int size, const Work& work) {
#pragma omp for schedule(dynamic)
    for (int i = 0; i < size; ++i) inlined([&] { work(i); });
}

/// Between two boxes, or points [m^2].
[[nodiscard]] inline Floats squaredGap(const Vec3fs& lowA, const Vec3fs& highA, const Vec3fs& lowB,
                                       const Vec3fs& highB) {
    return (lowA - highB).cwiseMax(lowB - highA).cwiseMax(Vec3fs::Zero()).squaredNorm();
}

/// Calls `visit(lane)` where `mask` is set.
template <class Visit>
void forEachSet(const Floats::Mask& mask, const Visit& visit) {
    for (unsigned bits = bitsOf(mask); bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

struct Vec4fs {
    Vec3fs xyz;
    Floats w;
};

/// Swaps rows and columns, in each half of the four registers.
[[nodiscard]] inline Vec4fs transposed(const Vec4fs& in) {
    const auto low = [](const Floats& a, const Floats& b) {
        return Floats(__builtin_shufflevector(a.raw, b.raw, 0, 8, 1, 9, 4, 12, 5, 13));
    };
    const auto high = [](const Floats& a, const Floats& b) {
        return Floats(__builtin_shufflevector(a.raw, b.raw, 2, 10, 3, 11, 6, 14, 7, 15));
    };
    const auto first = [](const Floats& a, const Floats& b) {
        return Floats(__builtin_shufflevector(a.raw, b.raw, 0, 1, 8, 9, 4, 5, 12, 13));
    };
    const auto second = [](const Floats& a, const Floats& b) {
        return Floats(__builtin_shufflevector(a.raw, b.raw, 2, 3, 10, 11, 6, 7, 14, 15));
    };
    const auto& [a, b, c] = in.xyz;
    const Floats lowAb = low(a, b), lowCd = low(c, in.w), highAb = high(a, b), highCd = high(c, in.w);
    return {{first(lowAb, lowCd), second(lowAb, lowCd), first(highAb, highCd)}, second(highAb, highCd)};
}

using HalfOfFloats [[gnu::vector_size(16)]] = float;

/// The four floats at each `addressOf(lane)`. Whole loads and shuffles outrun the processor's own gather.
template <class AddressOf>
[[nodiscard]] Vec4fs gatherFours(const AddressOf& addressOf) {
    const auto pair = [&](int lane) {
        HalfOfFloats low;
        HalfOfFloats high;
        std::memcpy(&low, addressOf(lane), sizeof(low));
        std::memcpy(&high, addressOf(lane + 4), sizeof(high));
        return Floats(__builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7));
    };
    return transposed({{pair(0), pair(1), pair(2)}, pair(3)});
}

/// Adds each lane's four numbers to the floats at `addressOf(lane)`. Lanes may share an address.
template <class AddressOf>
void addFours(const Vec4fs& numbers, const AddressOf& addressOf) {
    const auto add = [&](int lane, const Floats& pair) {
        *reinterpret_cast<HalfOfFloats*>(addressOf(lane)) += __builtin_shufflevector(pair.raw, pair.raw, 0, 1, 2, 3);
        *reinterpret_cast<HalfOfFloats*>(addressOf(lane + 4)) +=
            __builtin_shufflevector(pair.raw, pair.raw, 4, 5, 6, 7);
    };
    const Vec4fs pairs = transposed(numbers);
    add(0, pairs.xyz.x);
    add(1, pairs.xyz.y);
    add(2, pairs.xyz.z);
    add(3, pairs.w);
}

/// Writes each lane's four numbers, as floats, to `addressOf(lane)`.
template <class AddressOf>
void scatterFours(const std::array<Doubles, 4>& numbers, const AddressOf& addressOf) {
    const auto narrowed = [&](int k) { return __builtin_convertvector(numbers[k].raw, HalfOfFloats); };
    const auto put = [&](int lane, const HalfOfFloats& ab, const HalfOfFloats& cd) {
        const HalfOfFloats first = __builtin_shufflevector(ab, cd, 0, 1, 4, 5);
        const HalfOfFloats second = __builtin_shufflevector(ab, cd, 2, 3, 6, 7);
        std::memcpy(addressOf(lane), &first, sizeof(first));
        std::memcpy(addressOf(lane + 1), &second, sizeof(second));
    };
    const HalfOfFloats a = narrowed(0), b = narrowed(1), c = narrowed(2), d = narrowed(3);
    put(0, __builtin_shufflevector(a, b, 0, 4, 1, 5), __builtin_shufflevector(c, d, 0, 4, 1, 5));
    put(2, __builtin_shufflevector(a, b, 2, 6, 3, 7), __builtin_shufflevector(c, d, 2, 6, 3, 7));
}

[[nodiscard]] inline Floats gather(std::span<const float> values, const Ints& indices) {
    return Floats::of([&](int lane) { return values[indices[lane]]; });
}

[[nodiscard]] inline Vec4fs gather(std::span<const Vec4f> values, const Ints& indices) {
    return gatherFours([&](int lane) { return values[indices[lane]].data(); });
}

[[nodiscard]] inline Vec3fs gather(std::span<const Vec3f> values, const Ints& indices) {
    const auto along = [&](int axis) { return Floats::of([&](int lane) { return values[indices[lane]][axis]; }); };
    return {along(0), along(1), along(2)};
}

/// One block of values by point, with zeros past their end.
[[nodiscard]] inline Floats blockOf(std::span<const float> values, int block) {
    const int first = block * kBlock;
    if (first + kBlock <= count(values)) return Floats::load(&values[first]);
    return Floats::of([&](int lane) { return first + lane < count(values) ? values[first + lane] : 0; });
}

[[nodiscard]] inline Vec3fs blockOf(std::span<const Vec3f> values, int block) {
    if (block * kBlock >= count(values)) return Vec3fs::Zero();
    const Ints points = pointsOf(block);
    return select(points < count(values), gather(values, min(points, count(values) - 1)), Vec3fs::Zero());
}

/// Leaves out the padding.
template <class Values, class Block>
void setBlock(Values& values, int block, const Block& lanes) {
    const int size = std::min(kBlock, count(values) - block * kBlock);
    if constexpr (std::is_same_v<Block, Floats> || std::is_same_v<Block, Ints>)
        if (size == kBlock) return lanes.store(&values[block * kBlock]);
    for (int lane = 0; lane < size; ++lane) values[block * kBlock + lane] = lanes[lane];
}

/// A vector and a spare number for each point, laid out so that a block can gather its neighbours' quickly.
class PointField {
public:
    PointField() = default;
    explicit PointField(std::span<const Vec3f> values) {
        constexpr int kParallelPoints = 2000;
        values_.resize(static_cast<std::size_t>(blocksFor(count(values))) * kBlock);  // Eigen leaves them unset
#pragma omp parallel for if (count(values) > kParallelPoints)
        for (int i = 0; i < count(values_); ++i) values_[i] = i < count(values) ? padded(values[i]) : Vec4f::Zero();
    }

    /// New points are zero.
    void resize(int blocks) { values_.resize(static_cast<std::size_t>(blocks) * kBlock, Vec4f::Zero()); }

    [[nodiscard]] std::span<const Vec4f> values() const { return values_; }
    [[nodiscard]] Vec3f operator[](int point) const { return values_[point].head<3>(); }
    [[nodiscard]] Vec4fs block(int block) const {
        const Vec4f* first = &values_[static_cast<std::size_t>(block) * kBlock];
        return gatherFours([&](int lane) { return first[lane].data(); });
    }
    template <class PointOf>
    [[nodiscard]] Vec4fs gatherBy(const PointOf& pointOf) const {
        return gatherFours([&](int lane) { return values_[static_cast<unsigned>(pointOf(lane))].data(); });
    }
    [[nodiscard]] Vec4fs gather(const Ints& points) const {
        return gatherBy([&](int lane) { return points[lane]; });
    }
    void setBlock(int block, const Vec3fs& xyz, const Floats& w = 0) {
        Vec4f* first = &values_[static_cast<std::size_t>(block) * kBlock];
        const auto put = [&](int lane, const Floats& pair) {
            const HalfOfFloats low = __builtin_shufflevector(pair.raw, pair.raw, 0, 1, 2, 3);
            const HalfOfFloats high = __builtin_shufflevector(pair.raw, pair.raw, 4, 5, 6, 7);
            *reinterpret_cast<HalfOfFloats*>(first[lane].data()) = low;
            *reinterpret_cast<HalfOfFloats*>(first[lane + 4].data()) = high;
        };
        const Vec4fs pairs = transposed({xyz, w});
        put(0, pairs.xyz.x);
        put(1, pairs.xyz.y);
        put(2, pairs.xyz.z);
        put(3, pairs.w);
    }

private:
    std::vector<Vec4f> values_;
};

/// Rigid transforms that lanes pick from.
class Placements {
public:
    struct Picked {
        Quatfs rotation;
        Vec3fs translation;
    };

    void clear() { fours_.clear(); }
    void push(const Rigid& rigid) {
        fours_.emplace_back(rigid.rotation.coeffs().cast<float>());
        fours_.emplace_back(rigid.translation.cast<float>().homogeneous());
    }
    [[nodiscard]] Picked pick(const Ints& indices) const {
        const Vec4fs turn = gatherFours([&](int lane) { return fours_[2 * indices[lane]].data(); });
        return {{turn.xyz, turn.w}, gatherFours([&](int lane) { return fours_[2 * indices[lane] + 1].data(); }).xyz};
    }

private:
    std::vector<Vec4f> fours_;
};

}  // namespace sinew
