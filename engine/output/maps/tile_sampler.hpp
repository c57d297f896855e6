/// Reads a set of UV tiles as one image, so that a filter sees past a tile's border.
#pragma once

#include <map>

#include "engine/output/maps/image_sampler.hpp"

namespace sinew {

/// The tiles round `tile` that have a file and, if there are `charts`, share an island with it; by number.
[[nodiscard]] std::map<int, Path> neighbourTiles(const Path& pattern, int tile,
                                                 std::span<const ChartedTriangle> charts);

class TileSampler {
public:
    /// Beyond the tile, where no neighbour lies, its edges are extended.
    TileSampler(const Path& file, int tile, const std::map<int, Path>& neighbours);

    /// As ImageSampler::sample().
    void sample(const TexelWindow& window, Grid<float>& out);

private:
    ImageSampler own_;
    std::map<int, ImageSampler> neighbours_;
};

}  // namespace sinew
