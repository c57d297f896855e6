#pragma once

#include "engine/rigging/anatomy/muscle_surface.hpp"
#include "solvers/geometry/triangle_tree.hpp"

namespace sinew {

struct PosedSkin {
    const TriangleTree& rest;
    const TriangleTree& posed;  ///< the same triangles
    float size;                 ///< the body's, against an adult human's
};

/// Brings the `points` of a muscle's surface under the skin. The skin presses it flat where they meet, and
/// the pressure inside it swells the rest to the `volume` [m^3]. Its sheath is taut, so it gives way as a whole where a
/// crease of the skin would cut into it, and spans a pocket of the skin that it would otherwise fill.
void containMuscle(const PosedSkin& skin, const MuscleSurface& surface, double volume, std::vector<Vec3f>& points);

}  // namespace sinew
