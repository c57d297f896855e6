/// The muscles and bones as the flesh's boundary sees them.
#pragma once

#include "engine/rigging/anatomy/anatomy.hpp"
#include "engine/rigging/flesh/flesh_rig.hpp"
#include "engine/rigging/flesh/muscle_squash.hpp"
#include "solvers/geometry/surface_blur.hpp"
#include "solvers/skin/anatomy_distance.hpp"
#include "solvers/skin/cord_tent.hpp"

namespace sinew {

/// Deeper anatomy than this does not show [adult m].
inline constexpr float kAnatomyReach = 0.04F;

[[nodiscard]] std::vector<DistanceField> boneFields(const Figure& figure, const Anatomy& anatomy);

struct Underlay {
    /// `before`, if given, is of the same figure with other muscles, and spares it work.
    Underlay(const Figure& figure, const Anatomy& anatomy, std::vector<DistanceField> fields, const FleshRig& flesh,
             const Underlay* before = nullptr);

    /// At rest without `placements`.
    [[nodiscard]] AnatomyShapes shapes(std::span<const TubeSection> sections,
                                       std::span<const Rigid> placements = {}) const {
        return {sections, tubes, bones, placements};
    }

    /// Without the muscles and bones of the body's wall.
    [[nodiscard]] AnatomyShapes shownShapes(std::span<const TubeSection> sections,
                                            std::span<const Rigid> placements = {}) const {
        return {sections, shownTubes, bones, placements, wallBones, compartments};
    }

    std::vector<TubeRange> tubes;
    std::vector<TubeRange> shownTubes;
    std::vector<DistanceField> bones;
    std::vector<int> wallBones;
    std::vector<int> compartments;  ///< by muscle: the first of those that show as one mass with it
    std::vector<Cord> cords;
    MuscleSquash squash;
    AnatomyProbe probe;
    AnatomyProbe deepProbe;           ///< reaches through any fat
    AnatomyDistances atRest;          ///< by boundary point
    std::vector<float> fat;           ///< likewise: how deep it is [adult m]
    std::vector<float> uneditedFat;   ///< that of the first Underlay, from which this one descends
    std::vector<float> bonelessness;  ///< by boundary point: 0 over a rib, and 1 where no bone lies near
    std::vector<float> slackness;     ///< likewise: 1 on a fold of loose skin
    std::vector<float> flatness;      ///< likewise: 1 over the trunk's flat muscles, and 0 over others
    SurfaceBlur blur;                 ///< of what the lattice takes from the anatomy
    SurfaceBlur wideBlur;             ///< about a muscle wide
};

}  // namespace sinew
