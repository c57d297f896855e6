#pragma once

#include "app/render/display.hpp"
#include "engine/runtime/frame.hpp"

namespace sinew {

/// By shown point, as Display::paint holds them.
[[nodiscard]] std::vector<Vec4f> overlayColours(const Model& model, const Frame& frame, SkinOverlay overlay);

}  // namespace sinew
