/// Which joints of a figure's rig carry the segments of its species.
#pragma once

#include "engine/content/species.hpp"
#include "engine/rigging/figure/figure.hpp"

namespace sinew {

[[nodiscard]] const DeformJoints::LimbJoints& limbJoints(const Figure& figure, LimbPair pair, Side side);

/// The deform joint that carries a segment, or -1 if the rig has none. Of the spine and the neck, it is the lowest.
[[nodiscard]] int deformJointOf(const Figure& figure, const Segment& segment, Side side);

/// By joint of the skeleton: whether its skin follows the animation unsimulated, as the head's and the hands' does.
[[nodiscard]] std::vector<bool> heldJoints(const Figure& figure);

}  // namespace sinew
