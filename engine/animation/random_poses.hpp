#pragma once

#include "engine/animation/motion.hpp"
#include "engine/rigging/figure/figure.hpp"

namespace sinew {

/// A pose on each frame, with a cut before it. The first is the bind pose, and each other depends on its number alone.
[[nodiscard]] std::shared_ptr<const Motion> randomPoses(const Figure& figure, int rootJoint, int poses, double fps);

}  // namespace sinew
