/// Places in the bind pose, as the tools need them.
#pragma once

#include "engine/rigging/figure/figure.hpp"

namespace sinew {

/// Takes a point to its place on the other side.
[[nodiscard]] Vec3 mirroredPoint(const Figure& figure, const Vec3& point);

/// A point or a move [m] as a scene holds it: in the character file's units and axes.
[[nodiscard]] std::array<double, 3> sceneNumbers(const Figure& figure, const Vec3& vector);

}  // namespace sinew
