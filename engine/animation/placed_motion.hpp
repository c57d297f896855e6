#pragma once

#include "engine/animation/motion.hpp"

namespace sinew {

/// The clip, moved as a whole by `place` [m].
[[nodiscard]] std::shared_ptr<const Motion> placedMotion(std::shared_ptr<const Motion> clip, const Skeleton& skeleton,
                                                         const Rigid& place);

/// The clip as an endless cycle of whole frames, of which the shot covers `cycles`. What its last pose lacks of its
/// first is spread over each; its travel over the ground, by `rootJoint` and those above, adds up.
[[nodiscard]] std::shared_ptr<const Motion> cycledMotion(std::shared_ptr<const Motion> clip, const Skeleton& skeleton,
                                                         int rootJoint, int cycles, double fps);

}  // namespace sinew
