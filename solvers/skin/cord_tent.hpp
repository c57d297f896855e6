/// A round tendon bowstrings against the skin, which drapes over it in a ridge far wider than the tendon is.
#pragma once

#include "solvers/geometry/tube.hpp"

namespace sinew {

/// A run of a muscle's sections.
struct Cord {
    int firstSection;
    std::vector<float> shares;  ///< by section: 1 where it stands free, and 0 in the belly and where it dives
};

class CordTent {
public:
    /// All is at rest. `sections` are those of all muscles, and `size` is against an adult human.
    CordTent(Cord cord, std::span<const TubeSection> sections, std::span<const Vec3f> skin,
             std::span<const Vec3f> normals, float size);

    /// Adds the ridge to the skin's `heights` [m], with the muscles as they lie now. `normals` are as at rest, and
    /// `rotations` turn them. The threads of a parallel region share the work.
    void lift(std::span<const Vec3f> skin, std::span<const Vec3f> normals, std::span<const Quatf> rotations,
              std::span<const TubeSection> sections, std::span<float> heights) const;

private:
    Cord cord_;
    float size_;
    float halfWidth_ = 0;      ///< of the ridge [m]
    std::vector<int> points_;  ///< of the skin, that it can lift
};

}  // namespace sinew
