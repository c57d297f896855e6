#pragma once

#include "engine/content/asset.hpp"
#include "engine/formats/fbx/fbx_scene.hpp"

namespace sinew {

/// Gives a camera attribute a channel for each number of its lens that may be keyed.
void addLensChannels(FbxObject& camera, std::vector<double>& savedWeights);

/// The channel of one of its properties, or -1.
[[nodiscard]] int lensChannel(const FbxObject& camera, std::string_view property);

/// Of a perspective camera attribute that has its channels, on a model that has its node.
[[nodiscard]] AssetCamera readFbxCamera(const FbxObject& camera, const FbxObject& model, const FileSpace& space);

}  // namespace sinew
