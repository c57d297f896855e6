/// Dynamic skin microstructure: Nagano et al., "Skin Microstructure Deformation with Displacement Map Convolution",
/// ACM TOG 34(4), 2015. Along each principal axis in turn, the height map is convolved with
///     k = (1 - alpha) delta + alpha G(sigma),
/// which blurs where skin is stretched (alpha > 0) and sharpens where it is compressed. shaders/micro.comp does the
/// same on the GPU.
#pragma once

#include "solvers/detail/tension.hpp"
#include "solvers/geometry/grid.hpp"

namespace sinew {

inline constexpr int kMostCurveKnots = 32;

/// Each curve is straight between its knots and level beyond them. A knot is a ratio and a value; ratios never fall.
struct MicroCurves {
    std::vector<Vec2f> alpha;
    std::vector<Vec2f> sigma;  ///< [m]

    [[nodiscard]] float widestSigma() const;
};

[[nodiscard]] float curveAt(std::span<const Vec2f> knots, float ratio);

/// The skin under a few texels.
struct MicroCell {
    Strain strain = Strain::Zero();
    float strength = 0;                    ///< scales the strain that the filter responds to
    Mat2f texelsPerMetre = Mat2f::Zero();  ///< from the strain's frame to columns and rows; zero where there is no skin
};

enum class MicroQuality { Standard, Fine };

/// Tension varies slowly against texels, so a block of up to this many a side shares one set of taps.
inline constexpr int kLargestBlock = 32;

/// A rectangle to filter, with the margins that the two passes read.
struct MicroBand {
    /// `widestSigma` is in texels. The size is rounded up to whole blocks.
    void reshape(int columns, int rows, MicroQuality wanted, double widestSigma);

    [[nodiscard]] int cellSize() const { return quality == MicroQuality::Fine ? 4 : 8; }
    /// The texels that `heights` has beyond each edge.
    [[nodiscard]] int heightMargin() const { return 2 * reach; }
    /// The texels that `cells` covers beyond each edge.
    [[nodiscard]] int cellMargin() const { return (reach + kLargestBlock - 1) / kLargestBlock * kLargestBlock; }

    int width = 0;
    int height = 0;
    MicroQuality quality = MicroQuality::Standard;
    int reach = 0;  ///< of one pass, in texels; a wider kernel is cut short
    Grid<MicroCell> cells;
    Grid<float> heights;
};

/// Makes `result` the band's size. Its bits do not depend on the threads, nor on how a map was cut into bands.
void filterMicrostructure(const MicroCurves& curves, const MicroBand& band, Grid<float>& result);

}  // namespace sinew
