#pragma once

#include "engine/content/character.hpp"

namespace sinew {

/// Turns over the surface's triangles that disagree with their neighbours, and a body that is inside out, as a mirrored
/// one often is. The meshes' polygons stay as the file has them.
void faceOutward(Character& character);

}  // namespace sinew
