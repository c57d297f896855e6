/// The anatomy's relief on a finished frame.
#pragma once

#include "engine/runtime/flesh_system.hpp"

namespace sinew {

/// Moves the rendered `points` by as much of the relief as they can carry. Returns the rest, by point of the
/// ReliefRig's fine mesh [m], or nothing if there is none.
[[nodiscard]] std::vector<float> addRelief(const Model& model, const StepPose& pose, const MuscleShapes& muscles,
                                           const FleshSystem& flesh, std::vector<Vec3f>& points);

}  // namespace sinew
