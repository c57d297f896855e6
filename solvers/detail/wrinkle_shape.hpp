/// The shape of wrinkles between a mesh's points. shaders/wrinkles.glsl does the same on the GPU.
///
/// Each point has two plane waves that cross. A triangle blends its corners' waves as complex numbers, so lines may be
/// finer than its edges, pass from triangle to triangle with no seam, and fade where they branch.
///
/// A furrow is where two round bulges meet. Each has a strength of its own, which changes along it; a weak one comes
/// late and is narrow, so lines differ in length and end in points. Fine lines, where the outer skin buckles alone, run
/// beside them and come first.
#pragma once

#include "solvers/math.hpp"

namespace sinew {

struct Wave {
    Vec3f vector = Vec3f::Zero();  ///< across the lines, on the rest shape [rad/m]
    float phase = 0;               ///< 0 in a furrow
    float carried = 0;             ///< the share of its fundamental that the mesh holds as geometry
    float lean = 0;                ///< 1 if the skin on the side that `vector` points to hangs over the furrow, or -1
};
using WavePair = std::array<Wave, 2>;

/// A wave in one frame.
struct Fold {
    Vec3f slope = Vec3f::Zero();  ///< `depth` times the direction across its lines on the deformed skin
    float depth = 0;              ///< [m]
    float growth = 0;             ///< about the root of the compression past the onset; no dial scales it
};
using FoldPair = std::array<Fold, 2>;

/// Which of a neighbour's waves goes on from one of a point's own, and whether it runs the same way.
struct WaveMatch {
    int family;
    float sign;
};
[[nodiscard]] std::array<WaveMatch, 2> matchWaves(const WavePair& own, const WavePair& other);

/// All that gives the height at one place. It is linear over a triangle. The last three columns come again for the
/// second family.
using WrinkleSample = Eigen::Matrix<float, 4, 9>;
enum WrinkleColumn {
    kRestPlace,
    kCornerWeights,
    kGrowths,       ///< by family
    kCornerPhases,  ///< what each corner's wave gives here, and then the carried share
    kWaveVector,    ///< and the lean
    kWaveFold,      ///< the slope and the depth
};
inline constexpr int kColumnsPerFamily = 3;

[[nodiscard]] inline bool hasWrinkles(const Triangle& points, std::span<const FoldPair> folds) {
    return std::ranges::any_of(points, [&](int p) { return folds[p][0].depth + folds[p][1].depth > 0; });
}

[[nodiscard]] std::array<WrinkleSample, 3> wrinkleCorners(const Triangle& points, std::span<const Vec3f> rest,
                                                          std::span<const WavePair> waves,
                                                          std::span<const FoldPair> folds);

/// Along the normal, less what the mesh carries [m]. Its mean is about 0.
[[nodiscard]] float wrinkleHeight(const WrinkleSample& sample);

/// What the mesh carries at one of its points [m].
[[nodiscard]] float carriedHeight(const WavePair& waves, const FoldPair& folds);

}  // namespace sinew
