#pragma once

#include "engine/runtime/frame.hpp"
#include "engine/runtime/model.hpp"

namespace sinew {

/// The points of each muscle's surface, as they are drawn and exported. Skin does not move a muscle in the simulation,
/// but it does contain it: what is left standing outside is pressed back under it here.
[[nodiscard]] std::vector<std::vector<Vec3f>> muscleMeshes(const Model& model, const Frame& frame);

}  // namespace sinew
