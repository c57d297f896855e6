#pragma once

#include "engine/formats/gltf/gltf_file.hpp"

namespace sinew {

/// A mesh's primitives in turn. Its weights are over the joints of whatever skin a node gives it. Its morphs may lack
/// names, and their channels count from 0. A primitive without a material takes the one after the file's last.
[[nodiscard]] AssetMesh readGltfMesh(GltfFile& file, const GltfValue& json);

[[nodiscard]] int morphCount(const GltfValue& mesh);

}  // namespace sinew
