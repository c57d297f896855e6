/// JointRotations a BVH clip into a character's motion.
#pragma once

#include "engine/animation/motion.hpp"
#include "engine/animation/retarget/performer.hpp"
#include "engine/content/character.hpp"

namespace sinew {

/// The frames at which takes begin, from 0. A cut is a jump that is both fast and far larger than those around it.
[[nodiscard]] std::vector<int> findTakeStarts(const BvhClip& clip);

/// A clip of the character's own skeleton plays as written. Any other is retargeted and stood on the floor.
[[nodiscard]] std::shared_ptr<const Motion> motionFromClip(BvhClip clip, const Character& character,
                                                           const Humanoid& humanoid, UpAxis upAxis,
                                                           const JointMap& map = {});

}  // namespace sinew
