/// A painted map is kept as positions, and the model may have been moved or posed since.
#pragma once

#include "engine/core/error.hpp"
#include "engine/rigging/figure/figure.hpp"
#include "engine/scene/skin_map.hpp"

namespace sinew {

/// Whether the layer has a sample for each point of the surface, in their order, wherever the model then stood.
[[nodiscard]] bool isSampledByPoint(const Character& character, const MapLayer& layer);

/// Warns of each other layer whose positions do not lie on the model.
void warnOfStrayMaps(const Figure& figure, const MapLayers& maps, const Warn& warn);

}  // namespace sinew
