/// How the lip curve pulls the skin around it.
///
/// Each point of the head has a sibling: the place on the curve that is nearest along the surface, so that the upper
/// lip never follows the lower. The point moves by its sibling's change times a falloff from 0 to 1. Siblings lie
/// between the lip points, and both they and the distances are smoothed over the surface, so that no crease shows.
#pragma once

#include "engine/rigging/face/head.hpp"
#include "engine/rigging/face/lip_curve.hpp"

namespace sinew {

/// A FaceZone, in metres with Y up.
struct LipZone {
    Vec3f centre;
    float radius;
    float strength;
};

struct LipRig {
    struct Follower {
        int point;
        float sibling;   ///< counts the lip points from 0, and lies between them
        float distance;  ///< from the lips, as a share of their usual reach that way
        float most;      ///< of its falloff; under 1 only deep in the mouth and behind the head, where siblings meet
    };

    LipRig(const Figure& figure, const Head& head, LipCurve lipCurve);

    /// By follower. `reach` multiplies the usual one.
    [[nodiscard]] std::vector<float> falloff(std::span<const Vec3f> surface, float reach,
                                             std::span<const LipZone> zones) const;

    /// `changes` are by lip point, in the space of `points`, which are the whole surface's.
    void pull(std::span<const Vec3f> changes, std::span<const float> falloffs, std::span<Vec3f> points) const;

    LipCurve curve;
    std::vector<Follower> followers;  ///< from the lowest up
    std::vector<LipZone> eyeZones;    ///< they hold the eyelids still
    /// The lower teeth and the tongue, with the share of the jaw's drop that each point takes.
    std::vector<std::pair<int, float>> jaw;
};

}  // namespace sinew
