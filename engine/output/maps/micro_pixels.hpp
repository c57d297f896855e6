/// From a filtered band to the rows of each kind of image.
#pragma once

#include "solvers/detail/slopes.hpp"

namespace sinew {

/// Roughness that is measured on a height map has a texel for each square of this many a side.
inline constexpr int kRoughnessFootprint = 32;

struct FilteredBand {
    const MicroBand& input;
    const Grid<float>& heights;
    int border;  ///< the texels on each side that belong to no row of the image; slopes need some
    int columns;
    int rows;

    /// Each height times `scale`, plus `offset`.
    void heightRows(float scale, float offset, Grid<float>& out) const;
    /// In tangent space, with X along +U and Y towards +V, as colours.
    void normalRows(float metresPerUnit, Grid<float>& out) const;
    void roughnessRows(float metresPerUnit, float baseRoughness, Grid<float>& out) const;
};

/// A texel for each cell, from the slopes that a repeating map has at rest. It holds however coarse the cells are.
void predictedRoughnessRows(const Grid<MicroCell>& cells, const SlopeGains& gains, const SlopeSpread& rest,
                            float baseRoughness, Grid<float>& out);

}  // namespace sinew
