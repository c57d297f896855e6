#pragma once

#include "engine/content/asset.hpp"
#include "engine/core/files.hpp"

namespace sinew {

/// A Collada or OBJ file, as Assimp reads it. A material's texture is its path as the file stores it.
[[nodiscard]] Asset readWithAssimp(const Path& path);

}  // namespace sinew
