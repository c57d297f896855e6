/// The colours in which painted values are shown on the skin.
#pragma once

#include "app/ui/theme.hpp"
#include "solvers/math.hpp"

namespace sinew {

/// `weight` is from 0 to 1.
[[nodiscard]] Vec3f weightColour(float weight);

/// A bar of those colours, with 0 at its left.
void drawWeightRamp(const ImVec2& at, float width);

[[nodiscard]] ImU32 packedColour(const Vec3f& colour);

}  // namespace sinew
