/// The heights that the anatomy gives the fascia in one pose, before effort and fat decide how much of them shows.
#pragma once

#include "engine/runtime/muscle_system.hpp"

namespace sinew {

/// By fine point of the model's ReliefRig [m].
[[nodiscard]] std::vector<float> fasciaHeights(const Model& model, const StepPose& pose, const MuscleShapes& muscles);

}  // namespace sinew
