#pragma once

#include "engine/rigging/anatomy/muscle_layout.hpp"

namespace sinew {

/// The template's man is not lean, and ellipses fill his outline loosely. This thickens each belly that nothing covers
/// until it lies `margin` [m] under the skin, by `mostGrowth` [m] at most. Layouts without fibres are passed over.
void growToSkin(const TriangleTree& skin, double margin, double mostGrowth, std::span<MuscleLayout> layouts);

/// Lays a sheet on the tubes of `beds`, `gap` [m] above them.
void drapeOver(const TriangleTree& skin, std::span<const std::vector<TubeSection>> beds, double gap,
               MuscleLayout& sheet);

/// Irons out the waves that fitting node by node leaves in a belly, as a stiff batten would. Tendons keep their course.
void fairMuscle(MuscleLayout& layout);

}  // namespace sinew
