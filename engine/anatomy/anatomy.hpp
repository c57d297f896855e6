#pragma once

#include "engine/anatomy/bone.hpp"
#include "engine/anatomy/muscle_surface.hpp"

namespace sinew {

/// The run of sections that makes one strand's tube.
struct TubeRange {
    int muscle;
    int first;
    int size;

    template <class T>
    [[nodiscard]] std::span<const T> of(const std::vector<T>& bySection) const {
        return std::span(bySection).subspan(first, size);
    }
};

struct Anatomy {
    std::vector<Muscle> muscles;
    std::vector<MuscleSurface> surfaces;  ///< by muscle
    std::vector<TubeSection> restSections;
    std::vector<TubeRange> tubes;
    std::vector<Bone> bones;

    void add(const Figure& figure, MuscleLayout layout);

    /// A muscle's surface points, given every muscle's sections.
    [[nodiscard]] std::vector<Vec3f> surfacePoints(int muscle, std::span<const TubeSection> sections) const;
};

}  // namespace sinew
