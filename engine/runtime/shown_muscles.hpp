#pragma once

#include "engine/runtime/frame.hpp"

namespace sinew {

/// A frame's sections as they are drawn and exported, parted where the flesh has pressed them into each other. A frame
/// whose muscles nobody asks for is spared that work.
[[nodiscard]] std::vector<TubeSection> shownSections(const Model& model, const Frame& frame);

}  // namespace sinew
