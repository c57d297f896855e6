#pragma once

#include "engine/runtime/frame.hpp"
#include "engine/runtime/model.hpp"

namespace sinew {

/// The points of each muscle's surface, as they are drawn and exported: around the simulated sections, and pressed
/// under the skin at constant volume. That pressing has no dynamics, so it is found only for frames that are shown.
[[nodiscard]] std::vector<std::vector<Vec3f>> muscleMeshes(const Model& model, const Frame& frame);
/// For a sample between frames, at `time` as in Model::timeOf().
[[nodiscard]] std::vector<std::vector<Vec3f>> muscleMeshes(const Model& model, const Frame& frame, double time);

}  // namespace sinew
