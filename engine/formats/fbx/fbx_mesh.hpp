#pragma once

#include "engine/formats/fbx/fbx_scene.hpp"

namespace sinew {

/// A geometry with its skin and shapes. The scene's models and shapes must have their numbers. Its faces' materials
/// count among those of whatever model shows it, and may be out of range.
[[nodiscard]] AssetMesh readFbxMesh(FbxFile& file, const FbxObject& geometry, const std::string& name,
                                    std::vector<std::string>& unused);

}  // namespace sinew
