/// The relief that the exported mesh cannot carry, as heights along its normals.
#pragma once

#include "engine/output/maps/map_files.hpp"
#include "engine/output/maps/uv_layout.hpp"
#include "engine/rigging/render_surface.hpp"

namespace sinew {

/// One frame of `request.detail`, if that names anything. `heights` are Frame::detail.
void writeDetailImages(MapFiles& files, const MapRequest& request, int frame, const UvLayout& layout,
                       const RenderSurface& surface, std::span<const float> heights);

}  // namespace sinew
