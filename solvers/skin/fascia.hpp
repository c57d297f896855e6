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

class Fascia {
public:
    /// `rest` should have edges of 5 to 8 mm on an adult. `size` is against an adult human.
    Fascia(const TriangleMesh& rest, float size);

    /// Lessens the depths [m] of the pits and narrow grooves that a thick hide would span.
    void bridge(std::vector<float>& depths) const;

    struct Height {
        float broad;   ///< [m]
        float narrow;  ///< on top of that: what is under 10 mm wide on an adult
    };

    /// The membrane's height over its own local mean, given the depth of the anatomy under each point [m]. Wider shapes
    /// than that mean's are the flesh's to show. Depth blurs it, and then hides it; so does `softness`, from 0 to 1.
    [[nodiscard]] std::vector<Height> relief(std::span<const float> depths, std::span<const float> softness) const;

private:
    [[nodiscard]] std::vector<float> widelyBlurred(std::span<const float> heights) const;

    float size_;
    SurfaceBlur tension_;
    SurfaceBlur evening_;
    SurfaceBlur padding_;
    Decimated coarse_;
    Weights restriction_;  ///< by coarse point, over the fine ones
    SurfaceBlur wide_;
};

}  // namespace sinew
