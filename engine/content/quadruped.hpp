/// Recognises the skeleton of an animal that goes on all fours. Riggers' names for the joints of its legs are often one
/// off, and its sides swapped, so those go by heights and bends alone.
#pragma once

#include "engine/content/tetrapod.hpp"

namespace sinew {

/// `skeleton` stands along +Y, facing any way. The result is incomplete unless just two pairs of mirrored legs, of
/// three joints or more, reach the ground from a level trunk.
[[nodiscard]] Tetrapod identifyQuadruped(const Skeleton& skeleton);
/// A standing humanoid, or else a quadruped, or else a lone arm, or else nothing.
[[nodiscard]] Tetrapod identifyTetrapod(const Skeleton& skeleton);

}  // namespace sinew
