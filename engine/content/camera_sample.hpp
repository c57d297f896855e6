#pragma once

#include "solvers/math.hpp"

namespace sinew {

/// A perspective camera at one time. It looks along its own -Z, and its frame is measured at unit distance, as it is
/// seen once an anamorphic lens's squeeze is undone.
struct CameraSample {
    Rigid placement;
    double halfWidth;
    double aspect;              ///< width over height
    Vec2 shift = Vec2::Zero();  ///< of the frame's centre from the lens's axis, to the right and up
};

}  // namespace sinew
