#pragma once

#include "engine/rigging/anatomy/anatomy.hpp"
#include "engine/rigging/anatomy/modelled_parts.hpp"

namespace sinew {

/// Makes a beam or a sheet of each mesh, attaches it to the anatomy's bones, and binds the mesh to it.
void addModelledMuscles(const Figure& figure, std::vector<ModelledPart> parts, Anatomy& anatomy);

}  // namespace sinew
