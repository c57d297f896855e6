#pragma once

#include "engine/content/character.hpp"
#include "engine/formats/bvh.hpp"

namespace sinew {

/// The clip's first frame as a bind pose, in whichever usual unit and up axis put it inside the character.
/// Throws if none does.
[[nodiscard]] Skeleton skeletonInside(const BvhClip& clip, const Character& character);

}  // namespace sinew
