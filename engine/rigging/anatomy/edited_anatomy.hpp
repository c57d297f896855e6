#pragma once

#include "engine/rigging/anatomy/anatomy.hpp"
#include "engine/scene/rig_edits.hpp"

namespace sinew {

/// Throws if an edit names no muscle, or a copy takes a name that is in use.
[[nodiscard]] Anatomy editedAnatomy(const Figure& figure, Anatomy original, std::span<const MuscleEdit> edits);

}  // namespace sinew
