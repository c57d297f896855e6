#pragma once

#include "solvers/detail/tension_map.hpp"

namespace sinew {

/// 1 if `posed` can be a pose of the rest mesh. If most triangles are over twice or under half their size in every
/// direction, as with other units or another order of points, it is their usual scale.
[[nodiscard]] double scaleAgainstRest(const TensionMesh& tension, std::span<const Vec3f> posed);

/// The ratio of two units of length that is within 10% of `scale`, or 0.
[[nodiscard]] double nearestUnitRatio(double scale);

}  // namespace sinew
