/// Judges a muscle or a bone that has been fitted into a body. The skin may be open, and in pieces.
#pragma once

#include "engine/rigging/anatomy/bone.hpp"
#include "engine/rigging/anatomy/muscle_layout.hpp"

namespace sinew {

enum class FitFault { None, LeavesBody, BridgesAir, Crushed };

/// `placed` is the muscle before it was moved under the skin, and `settled` after.
[[nodiscard]] FitFault checkFit(const Figure& figure, const MuscleLayout& placed, const MuscleLayout& settled);

/// The same for the points of a bone.
[[nodiscard]] FitFault checkFit(const Figure& figure, std::span<const Vec3f> placed, std::span<const Vec3f> settled);

}  // namespace sinew
