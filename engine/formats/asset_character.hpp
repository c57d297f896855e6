#pragma once

#include "engine/content/asset.hpp"
#include "engine/core/error.hpp"

namespace sinew {

/// The asset's meshes in their bind pose, with their shapes at the saved weights, in the file's units and axes. Hidden
/// meshes are left out, unless all are hidden. Its surface has no triangles yet.
[[nodiscard]] Character characterOf(const Asset& asset, const Warn& warn);

/// The names of a mesh's shapes, which are those of its morphs unless two are the same.
[[nodiscard]] std::vector<std::string> shapeNamesOf(const AssetMesh& mesh);

}  // namespace sinew
