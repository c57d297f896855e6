#pragma once

#include "engine/io/bvh.hpp"
#include "engine/rig/character.hpp"

namespace sinew {

/// The clip's first frame as a bind pose, in whichever usual unit and up axis put it inside the character.
/// Throws if none does.
[[nodiscard]] Skeleton skeletonInside(const BvhClip& clip, const Character& character);

}  // namespace sinew
