/// Materials often share a UV tile, each with a texture of its own. Each of those then needs maps of its own.
#pragma once

#include "engine/output/maps/uv_layout.hpp"

namespace sinew {

struct MapSet {
    MapRequest request;  ///< with the material's name in its patterns, in every set but the first
    UvLayout layout;
};

/// The first set has the largest surface, and all that does not overlap it. Throws as UvLayout does, or if one of the
/// request's names fits no mesh and no material.
[[nodiscard]] std::vector<MapSet> mapSets(const Character& character, const TensionMesh& tension,
                                          const MapRequest& request, const Warn& warn);

}  // namespace sinew
