#include "solvers/detail/micro_taps.hpp"

#include <hwy/cache_control.h>

#include <cstddef>

#define HWY_TARGET_INCLUDE "solvers/detail/micro_taps.cpp"
#include <hwy/foreach_target.h>  // includes this file once for each instruction set
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sinew::HWY_NAMESPACE {

namespace simd = hwy::HWY_NAMESPACE;

/// Four rows at once, so that their sums do not wait for each other.
template <std::size_t MostLanes>
HWY_INLINE void applyTapsInLanes(std::span<const MicroTap> taps, const float* source, std::ptrdiff_t sourceStride,
                                 float* out, std::ptrdiff_t outStride, int columns, int rows) {
    const simd::CappedTag<float, MostLanes> tag;
    const auto lanes = static_cast<int>(simd::Lanes(tag));
    constexpr int kFetchAhead = 64;  // texels; blocks go from left to right, over more rows than the hardware follows
    for (int y = 0; y < rows; y += 4) {
        for (int x = 0; x < columns; x += lanes) {
            const float* at = source + y * sourceStride + x;
            float* to = out + y * outStride + x;
            const auto load = [&](const float* from, int row)
                                  HWY_ATTR { return simd::LoadU(tag, from + row * sourceStride); };
            auto sum0 = load(at, 0), sum1 = load(at, 1), sum2 = load(at, 2), sum3 = load(at, 3);
            const auto twice0 = simd::Add(sum0, sum0), twice1 = simd::Add(sum1, sum1);
            const auto twice2 = simd::Add(sum2, sum2), twice3 = simd::Add(sum3, sum3);
            for (const MicroTap& tap : taps) {
                const auto weight = simd::Set(tag, tap.weight);
                const float* ahead = at + tap.offset;
                const float* behind = at - tap.offset;
                sum0 = simd::MulAdd(weight, simd::Sub(simd::Add(load(ahead, 0), load(behind, 0)), twice0), sum0);
                sum1 = simd::MulAdd(weight, simd::Sub(simd::Add(load(ahead, 1), load(behind, 1)), twice1), sum1);
                sum2 = simd::MulAdd(weight, simd::Sub(simd::Add(load(ahead, 2), load(behind, 2)), twice2), sum2);
                sum3 = simd::MulAdd(weight, simd::Sub(simd::Add(load(ahead, 3), load(behind, 3)), twice3), sum3);
            }
            simd::StoreU(sum0, tag, to);
            simd::StoreU(sum1, tag, to + outStride);
            simd::StoreU(sum2, tag, to + 2 * outStride);
            simd::StoreU(sum3, tag, to + 3 * outStride);
            for (int row = 0; row < 4 && x % 16 == 0; ++row) {
                hwy::Prefetch(at + row * sourceStride + kFetchAhead);
                hwy::Prefetch(to + row * outStride + kFetchAhead);
            }
        }
    }
}

void applyTaps(std::span<const MicroTap> taps, const float* source, int sourceStride, float* out, int outStride,
               int columns, int rows) {
    if (columns % 16 == 0)
        applyTapsInLanes<16>(taps, source, sourceStride, out, outStride, columns, rows);
    else if (columns % 8 == 0)
        applyTapsInLanes<8>(taps, source, sourceStride, out, outStride, columns, rows);
    else
        applyTapsInLanes<4>(taps, source, sourceStride, out, outStride, columns, rows);
}

}  // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew {

HWY_EXPORT(applyTaps);

void applyMicroTaps(std::span<const MicroTap> taps, const float* source, int sourceStride, float* out, int outStride,
                    int columns, int rows) {
    HWY_DYNAMIC_DISPATCH(applyTaps)(taps, source, sourceStride, out, outStride, columns, rows);
}

}  // namespace sinew
#endif
