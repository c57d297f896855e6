#pragma once

#include "engine/runtime/frame.hpp"
#include "engine/runtime/model.hpp"

namespace sinew {

/// The frame as linear skinning gives it. The head keeps its simulated points, which hold the face's performance.
[[nodiscard]] Frame linearlySkinned(const Model& model, Frame frame);

}  // namespace sinew
