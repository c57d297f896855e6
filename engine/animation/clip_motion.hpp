/// Turns a BVH clip into a character's motion.
#pragma once

#include "engine/animation/motion.hpp"
#include "engine/animation/retarget/performer.hpp"
#include "engine/animation/retarget/retargeted_clip.hpp"

namespace sinew {

/// The Motion::manner of a clip that is not the character's own.
inline constexpr std::string_view kRetargeted = "retargeted";

/// The frames at which takes begin, from 0. A cut is a jump that is both fast and far larger than those around it.
[[nodiscard]] std::vector<int> findTakeStarts(const BvhClip& clip);

/// A clip of the character's own skeleton plays as written. Any other is repaired and retargeted.
[[nodiscard]] std::shared_ptr<const Motion> motionFromClip(BvhClip clip, const Figure& figure,
                                                           const ClipOptions& options, const Warn& warn);

}  // namespace sinew
