/// The slopes of microstructure. Near by they are normals; far away their spread is roughness, as in Olano and Baker,
/// "LEAN Mapping", 2010. A spread is the mean of xx, yy and xy over the slopes, stored as a Strain is.
#pragma once

#include "solvers/detail/micro_filter.hpp"
#include "solvers/detail/tiled_map.hpp"

namespace sinew {

using SlopeSpread = Vec3f;

/// Takes slopes on the rest shape to the deformed one: the same relief, spread wider, is flatter.
[[nodiscard]] Mat2f slopeChange(const Strain& strain);

/// Roughness, anisotropy, and the rougher direction in turns from X towards Y, as Burley's 2012 model takes them.
/// `baseRoughness` stands for what is finer than the map.
[[nodiscard]] Vec3f roughnessOf(const SlopeSpread& spread, float baseRoughness);

/// Of a map that repeats, with X along its rows and Y up its columns. `rise` is a unit of height over a texel's side.
[[nodiscard]] SlopeSpread spreadOfMap(const Grid<float>& heights, float rise);

/// What the filter does to the slopes of one map, measured by running it on a patch at a table of ratios.
class SlopeGains {
public:
    static constexpr int kRestNode = 4;
    static constexpr int kNodes = 13;

    /// `texel` is the side of one of the map's [m].
    SlopeGains(const MicroCurves& curves, const Grid<float>& heights, double texel);

    /// `rest` after the filter.
    [[nodiscard]] SlopeSpread filtered(const SlopeSpread& rest, const Strain& strain) const;

    /// The ratios of the first and last nodes. The nodes are evenly spaced on each side of the one at rest.
    Vec2f range;
    /// The factor on the RMS slope along each axis; the first axis's ratio picks the column, the second's the row.
    Grid<Vec2f> table{kNodes, kNodes, Vec2f::Ones()};
};

}  // namespace sinew
