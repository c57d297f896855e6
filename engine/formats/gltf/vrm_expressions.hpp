/// A VRM's table of expressions, in version 0 or 1.
#pragma once

#include "engine/content/asset.hpp"
#include "engine/formats/gltf/gltf_file.hpp"

namespace sinew {

/// Gives the meshes a shape for each expression, named as "expression.happy", which is the sum of the shapes that it
/// binds. `sources` gives the file's node for each of the asset's.
void addVrmExpressions(GltfFile& file, std::span<const int> sources, Asset& asset);

}  // namespace sinew
