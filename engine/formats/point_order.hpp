/// Assimp hands over an OBJ's meshes corner by corner. This recovers the file's own numbering of the points, which a
/// point cache must follow to fit the model.
#pragma once

#include "engine/content/character.hpp"
#include "engine/core/files.hpp"

namespace sinew {

/// The character is still in the file's units and axes. If it cannot be matched, it keeps the order that it has.
void restoreObjOrder(const Path& path, Character& character);

}  // namespace sinew
