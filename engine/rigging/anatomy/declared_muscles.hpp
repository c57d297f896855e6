#pragma once

#include "engine/rigging/anatomy/muscle_layout.hpp"
#include "engine/scene/scene.hpp"

namespace sinew {

/// The muscle, and its twin if it is mirrored. Throws an Error that begins with its place in the scene.
[[nodiscard]] std::vector<MuscleLayout> layOutDeclared(const Figure& figure, const DeclaredMuscle& declared);

}  // namespace sinew
