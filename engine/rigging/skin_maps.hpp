/// The skin's maps on the character's own points.
#pragma once

#include "engine/core/error.hpp"
#include "engine/rigging/body.hpp"
#include "engine/scene/skin_map.hpp"

namespace sinew {

using SkinMaps = std::array<std::vector<float>, kSkinMaps.size()>;  ///< by surface point

/// The automatic values, changed by the layers. Throws an Error that begins with a layer's place.
[[nodiscard]] SkinMaps evaluateMaps(const Body& body, const MapLayers& layers);

/// The map as one layer that depends on neither files, UVs nor point numbers, and so outlasts a change of model.
[[nodiscard]] MapLayer sampledLayer(const Body& body, std::span<const float> values);

}  // namespace sinew
