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

    /// The points of the skin that it can lift.
    [[nodiscard]] std::span<const int> points() const { return points_; }
    /// The ridge at a place of the skin, with the muscles as they lie now [m].
    [[nodiscard]] float heightAt(const Vec3f& place, const Vec3f& normal, std::span<const TubeSection> sections) const;

private:
    /// From the nearest point of the cord's axis [m], and the cord's share there.
    [[nodiscard]] std::pair<Vec3f, float> offsetOf(const Vec3f& place, std::span<const TubeSection> sections) const;

    Cord cord_;
    float size_;
    float halfWidth_ = 0;  ///< of the ridge [m]
    std::vector<int> points_;
};

}  // namespace sinew
