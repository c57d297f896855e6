/// Flesh is simulated on rigid bones, so a bone that a motion lengthens or shortens pinches or bunches it at a joint.
#pragma once

#include "engine/animation/motion.hpp"
#include "engine/rigging/figure/figure.hpp"

namespace sinew {

struct LengthChange {
    int joint;     ///< at which the bone starts
    double share;  ///< of its length in the bind pose; negative if it is shortened
};

/// The largest, by scale or by translation, if it is enough to show.
[[nodiscard]] std::optional<LengthChange> largestLengthChange(const Figure& figure, const Motion& motion);

}  // namespace sinew
