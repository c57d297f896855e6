/// The closed surface of a muscle, for display and export: a modelled mesh, or rings of points from origin to
/// insertion.
#pragma once

#include "engine/rigging/anatomy/muscle.hpp"

namespace sinew {

inline constexpr int kBeamRingPoints = 12;

struct MuscleSurface {
    Polygons polygons;
    TriangleMesh rest;
    std::vector<Vec2f> fibreCoordinates;  ///< by point: metres across the fibres, and the belly from 0 to 1
    std::vector<float> opacities;         ///< by point; empty unless it is a film of fascia
    Weights weights;                      ///< over the muscle's own sections, by point; empty unless it was modelled
    bool isUnderSkin = true;              ///< at rest; one that was made to stand outside is left there

    [[nodiscard]] bool isFilm() const { return !opacities.empty(); }
};

/// Carries a modelled surface along as its sections move, turn and thicken.
[[nodiscard]] std::vector<Vec3f> deformPoints(const Muscle& muscle, const MuscleSurface& surface,
                                              std::span<const TubeSection> restSections,
                                              std::span<const TubeSection> sections);

/// Of point `k` of the ring around a slender muscle, on a unit circle.
[[nodiscard]] Vec2f ringDirection(int k);

/// `sections` are the muscle's own.
[[nodiscard]] MuscleSurface loftMuscle(const Muscle& muscle, std::span<const TubeSection> restSections);
[[nodiscard]] std::vector<Vec3f> loftPoints(const Muscle& muscle, std::span<const TubeSection> sections);

}  // namespace sinew
