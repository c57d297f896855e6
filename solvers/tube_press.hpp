/// How a muscle's surface yields where it is pressed: each side of a section gives way on its own, partly by
/// flattening and partly by moving aside, and the volume that this takes swells the rest of the muscle.
#pragma once

#include "solvers/tube_contact.hpp"

namespace sinew {

/// How far a section has yielded along +wide, +narrow, -wide and -narrow [m], >= 0.
using Yield = Vec4f;

/// One relaxation of `yield` towards parting the section from all that it touches.
[[nodiscard]] Yield relaxYield(const Yield& yield, const TubeSection& section,
                               std::span<const SectionContact> contacts);

/// Ramps each dent out along its strand of `rows` sections.
void spreadYields(int rows, std::span<Yield> yields);

/// The sum of the two sides' yields, as a move in space [m].
[[nodiscard]] Vec3f netYield(const Yield& yield, const TubeSection& section);

/// Applies the yields to one muscle: a strand of `rows` sections, or a sheet of several. Its ends stay in place.
void pressTubes(int rows, std::span<const Yield> yields, std::span<TubeSection> sections);

}  // namespace sinew
