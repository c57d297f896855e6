/// Living muscles are not elliptical. The deep fascia packs them together, so each is a wedge that meets its neighbours
/// along a shallow groove.
#pragma once

#include "engine/rigging/anatomy/anatomy.hpp"

namespace sinew {

/// Fills out each slender belly of a limb into the room between its neighbours, the `bones` and the skin, which stays
/// `margin` [m] above it. Its beam takes the area and the centre of the new section, and its profile the shape.
void packMuscles(const Figure& figure, double margin, std::span<const Bone> bones, std::span<MuscleLayout> layouts);

}  // namespace sinew
