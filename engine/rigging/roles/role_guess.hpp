/// Guesses roles by looking outwards from the bones. The first surface that they see is skin: the body, or the clothes
/// where the body is missing beneath them. What lies over it follows it. A part that one joint carries is rigid if it
/// lies inside the body, as eyes and teeth do, or away from it, as a prop does.
#pragma once

#include "engine/rigging/roles/mesh_pieces.hpp"

namespace sinew {

/// Sets the roles of the pieces that are `isGuessed`. Unless another piece is skin, one of them will be.
void guessRoles(const Character& character, const Tetrapod& tetrapod, std::span<MeshPiece> pieces);

}  // namespace sinew
