/// The closed surface of a muscle, for display and export: rings of points from origin to insertion.
#pragma once

#include "engine/anatomy/muscle.hpp"

namespace sinew {

struct MuscleSurface {
    Polygons polygons;
    TriangleMesh rest;
    std::vector<Vec2f> fibreCoordinates;  ///< by point: metres across the fibres, and the belly from 0 to 1
};

/// `sections` are the muscle's own.
[[nodiscard]] MuscleSurface loftMuscle(const Muscle& muscle, std::span<const TubeSection> restSections);
[[nodiscard]] std::vector<Vec3f> loftPoints(const Muscle& muscle, std::span<const TubeSection> sections);

}  // namespace sinew
