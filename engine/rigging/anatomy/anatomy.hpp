#pragma once

#include "engine/rigging/anatomy/bone.hpp"
#include "engine/rigging/anatomy/muscle_surface.hpp"
#include "solvers/geometry/tube_contact.hpp"

namespace sinew {

struct Anatomy {
    std::vector<Muscle> muscles;
    std::vector<MuscleLayout> layouts;    ///< by muscle
    std::vector<MuscleSurface> surfaces;  ///< by muscle
    std::vector<TubeSection> restSections;
    std::vector<TubeRange> tubes;  ///< one for each strand, owned by its muscle
    std::vector<Bone> bones;
    std::vector<std::string> leftOutMuscles;  ///< the species' own, which did not fit; a scene may still name them
    std::vector<std::string> fitNotes;        ///< for the user: what was refitted or left out, and why

    void add(const Figure& figure, MuscleLayout layout, std::optional<MuscleSurface> modelled = std::nullopt);

    /// The muscles' sections and then the bones' cores, as a frame lists them.
    [[nodiscard]] std::vector<TubeSection> restSectionsWithCores() const;
    /// A muscle's surface points, given every muscle's sections.
    [[nodiscard]] std::vector<Vec3f> surfacePoints(int muscle, std::span<const TubeSection> sections) const;
};

}  // namespace sinew
