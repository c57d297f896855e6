/// How a muscle's surface yields where it is pressed: each side of a section gives way on its own, partly by
/// flattening and partly by moving aside, and the volume that this takes swells the rest of the muscle.
#pragma once

#include "solvers/geometry/tube.hpp"

namespace sinew {

/// How far a section has yielded along +wide, +narrow, -wide and -narrow [m], >= 0.
using ContactDisplacement = std::array<Doubles, 4>;

/// One relaxation towards parting each section from all that it touches, by `depths` along the same four ways. Then
/// ramps each dent out along its strand of `rows` sections, and across the strands of a sheet.
void relaxDisplacements(int rows, std::span<const ContactDisplacement> depths,
                        std::span<ContactDisplacement> displacements);

/// The sum of the two sides' yields, as a move in space [m].
[[nodiscard]] inline Vec3s netDisplacement(const ContactDisplacement& yield, const MuscleSection& section) {
    return (yield[0] - yield[2]) * section.wideAxis + (yield[1] - yield[3]) * section.narrowAxis();
}

/// Of a sheet whose strands have `rows` sections: the slab between them, and a lip along each edge [m^3].
[[nodiscard]] Doubles sheetVolume(int rows, std::span<const MuscleSection> sections);
/// Thickens or thins a sheet to `volume`.
void swellSheet(int rows, const Doubles& volume, std::span<MuscleSection> sections);

/// Applies the yields to a strand of `rows` sections, or a sheet of several. Its ends stay in place.
void pressTubes(int rows, std::span<const ContactDisplacement> displacements, std::span<const MuscleSection> unpressed,
                std::span<MuscleSection> sections);

}  // namespace sinew
