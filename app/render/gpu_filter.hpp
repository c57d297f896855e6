#pragma once

#include "engine/output/maps/map_request.hpp"

namespace sinew {

/// The microstructure filter as a compute shader, in an OpenGL context of its own. Make it and use it on one thread.
[[nodiscard]] MicroFilter offscreenMicroFilter();

}  // namespace sinew
