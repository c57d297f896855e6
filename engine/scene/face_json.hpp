/// The face in a scene file.
#pragma once

#include "engine/core/json_document.hpp"
#include "engine/scene/face_scene.hpp"

namespace sinew {

/// Paths start from `folder`.
[[nodiscard]] FaceScene readFaceScene(const JsonValue& json, const Path& folder);

[[nodiscard]] Json faceJson(const FaceScene& face, const std::function<std::string(const Path&)>& spell);

/// A list of positions, each of three numbers.
[[nodiscard]] std::vector<std::array<double, 3>> readPositions(const JsonValue& json);

}  // namespace sinew
