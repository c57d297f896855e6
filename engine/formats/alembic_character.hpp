#pragma once

#include "engine/content/character.hpp"
#include "engine/core/error.hpp"
#include "engine/core/files.hpp"

namespace sinew {

/// The archive's meshes at rest, in its own units and axes, with their points as the file numbers them and a material
/// for each face set. It has no skeleton, and its surface has no triangles yet.
[[nodiscard]] Character readAlembicCharacter(const Path& path, const Warn& warn);

}  // namespace sinew
