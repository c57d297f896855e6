/// A generated height map of skin: plateaus between crossing furrows, with pores where they meet and a fine grain.
#pragma once

#include "solvers/detail/tiled_map.hpp"

namespace sinew {

inline constexpr int kPoreMapTexels = 1024;
inline constexpr double kPoreMapSize = 10.24e-3;  ///< the tile's side [m], so a texel is 10 microns

/// Heights in microns, with zero mean.
[[nodiscard]] const TiledMap& poreMap();

}  // namespace sinew
