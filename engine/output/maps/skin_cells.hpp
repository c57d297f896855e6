#pragma once

#include "engine/output/maps/image_sampler.hpp"
#include "engine/output/maps/tension_image.hpp"

namespace sinew {

/// Where a frame's tension and the size of its texels come from.
struct SkinSource {
    std::span<const ChartedTriangle> charts;  ///< if there are none, all is skin, with square texels of `texel`
    std::span<const CornerStrains> strains;
    Path tensionImage;  ///< in place of the strains, unless it is empty; it covers the map's window
    double texel = 0;   ///< [m]
    std::span<const CornerStrains> reserves = {};  ///< factors on the strength, in each entry; empty for 1
};

/// Makes the cells of one map, band by band from the top.
class SkinCells {
public:
    /// `mask`, unless it is empty, covers `maskRegion`.
    SkinCells(const SkinSource& source, const TexelWindow& map, int cellSize, float strength, const Path& mask,
              const UvRegion& maskRegion);

    /// `window` has a texel for each cell. `metresPerUv` gets the scale of each cell's island, or 0.
    void fill(const TexelWindow& window, Grid<MicroCell>& cells, Grid<float>& metresPerUv);

private:
    const SkinSource& source_;
    TexelWindow map_;
    float strength_;
    std::optional<TensionImage> tension_;
    std::optional<ImageSampler> mask_;
};

}  // namespace sinew
