#pragma once

#include "engine/formats/fbx/fbx_scene.hpp"

namespace sinew {

/// An animation stack, with its layers blended. The scene's models and shapes must have their numbers. The take may
/// key nothing.
[[nodiscard]] AssetTake readFbxTake(FbxScene& scene, const FbxObject& stack);

}  // namespace sinew
