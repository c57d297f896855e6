/// Flesh would neck or bunch at the end of a bone whose length a motion changes. So the simulation keeps the model's
/// lengths, and what each joint slips beyond those is added to its result, as linear skinning would add it.
#pragma once

#include "engine/runtime/frame.hpp"
#include "engine/runtime/model.hpp"

namespace sinew {

/// Takes the slips out of `pose`, and returns them by joint [m]; or nothing, if it has none. `stretches` are as
/// Motion::stretches() gives them.
[[nodiscard]] std::vector<Vec3> takeSlips(const Figure& figure, std::span<const Affine> stretches, Pose& pose);

[[nodiscard]] Vec3 slipOf(const Figure& figure, std::span<const Vec3> slips, std::span<const Influence> influences);

/// Moves a frame's skin, muscles, bones and joints.
void addSlips(const Body& body, std::span<const Vec3> slips, Frame& frame);

}  // namespace sinew
