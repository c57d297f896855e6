/// The skin's maps in a scene file.
#pragma once

#include "engine/core/json_document.hpp"
#include "engine/scene/skin_map.hpp"

namespace sinew {

/// Paths start from `folder`.
[[nodiscard]] std::vector<MapLayer> readMapLayers(const JsonValue& list, int map, const Path& folder);

[[nodiscard]] Json mapsJson(const MapLayers& maps, const std::function<std::string(const Path&)>& spell);

}  // namespace sinew
