/// The limits of a character or clip, checked before Assimp takes time and memory for it.
#pragma once

#include "engine/core/files.hpp"

namespace sinew {

/// Throws if an OBJ or Collada file declares too many vertices, joints or keys, or nests too deep. It reads
/// counts and links, never the arrays, and leaves a damaged file for Assimp to refuse.
void checkDeclaredSize(const Path& path);

}  // namespace sinew
