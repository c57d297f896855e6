/// What lies along a ray, given relative to the frame's origin and with a unit direction.
#pragma once

#include "app/render/framing.hpp"

namespace sinew {

/// The first muscle, or -1.
[[nodiscard]] int pickMuscle(const Model& model, const Frame& frame, const Vec3f& origin, const Vec3f& direction);

[[nodiscard]] std::optional<SkinPatch> pickSkin(const RenderSurface& surface, const Frame& frame, const Vec3f& origin,
                                                const Vec3f& direction);

}  // namespace sinew
