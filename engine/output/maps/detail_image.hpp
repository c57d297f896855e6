/// What the exported mesh cannot carry, as heights along its normals: the anatomy's relief, wrinkles, and the user's
/// maps.
#pragma once

#include "engine/output/maps/map_files.hpp"
#include "engine/output/maps/uv_layout.hpp"
#include "engine/runtime/frame.hpp"
#include "engine/runtime/model.hpp"

namespace sinew {

/// One frame of `request.detail`, if that names anything. `strains` are the layout's.
void writeDetailImages(MapFiles& files, const MapRequest& request, const UvLayout& layout, const Model& model,
                       const Frame& frame, std::span<const CornerStrains> strains);

}  // namespace sinew
