/// The fascia: a taut membrane that suction draws onto the anatomy, and Hertz contact holds off it. Its height f over a
/// smooth skin, where the anatomy's is a, balances
///
///     T laplacian(f) + k max(0, a - f)^1.5 = suction.
///
/// It bridges narrow grooves and sinks into wide ones. It has no memory, so it cannot flicker or lag.
#pragma once

#include "solvers/geometry/decimation.hpp"
#include "solvers/geometry/surface_blur.hpp"

namespace sinew {

/// The share of a form that shows through `fat`, given the depth that hides a form of its width [adult m].
[[nodiscard]] inline float throughFat(float fat, float hiding) {
    constexpr float kFading = 0.015F;
    return smoothstep(hiding, hiding - kFading, fat);
}

class Fascia {
public:
    /// `rest` should have edges of 5 to 8 mm on an adult. Those and the narrow forms' widths are by `metric`. `size` is
    /// against an adult human.
    Fascia(const TriangleMesh& rest, float size, const BendMetric& metric = {});

    /// Fat and vessels fill a deep hollow, so the membrane meets a floor there, and the shapes under that are faint.
    [[nodiscard]] float floorDepth(float depth) const {
        constexpr float kBare = 0.006F;    // [adult m]
        constexpr float kFilling = 0.02F;  // [adult m] below that, which it approaches
        const float below = std::max(depth / size_ - kBare, 0.0F);
        return depth - size_ * below * (1 - kFilling / std::sqrt(kFilling * kFilling + below * below));
    }

    /// The membrane's height over its own local mean, given the depth of the anatomy under each point [m]. Wider shapes
    /// than that mean's are the flesh's to show. `softness`, from 0 to 1, hides the narrow ones and dulls the rest.
    [[nodiscard]] std::vector<float> relief(std::span<const float> depths, std::span<const float> softness) const;

    /// Lessens the depths [m] of the pits and narrow grooves that a thick hide would span.
    void bridge(std::vector<float>& depths) const;
    /// As relief(), for such a hide: it shows no narrow form, and broad ones at their whole height.
    [[nodiscard]] std::vector<float> hideRelief(std::span<const float> depths) const;

private:
    [[nodiscard]] std::vector<float> membrane(std::span<const float> depths) const;

    float size_;
    SurfaceBlur tension_;
    SurfaceBlur evening_;
    SurfaceBlur padding_;
    Decimated coarse_;
    Weights restriction_;  ///< by coarse point, over the fine ones
    SurfaceBlur wide_;
    std::vector<float> narrowing_;  ///< by coarse point: forms are that much narrower, and lower by its square
};

}  // namespace sinew
