/// Where a face's features are, from its eyeballs, its lips and its profile, or from 68 given landmarks.
#pragma once

#include "engine/rigging/face/head.hpp"
#include "engine/rigging/face/lip_curve.hpp"

namespace sinew {

/// The opening between a pair of lids, as it is seen from the front.
struct EyeOpening {
    static constexpr int kColumns = 17;  ///< across 2.5 radii
    struct Edges {
        float upper;
        float lower;
    };

    [[nodiscard]] float xOf(int column) const;
    [[nodiscard]] Edges at(float x) const;

    Vec3f centre = Vec3f::Zero();  ///< of the eyeball, or of where one would be
    float radius = 0;
    std::array<Edges, kColumns> edges{};
    bool isShut = false;
};

/// In the head's frame: X is its left, Y up and Z forward [m].
struct FaceLandmarks {
    [[nodiscard]] Vec3f local(const Vec3f& point) const { return facing.conjugate() * point; }
    /// The axis of the jaw passes through it.
    [[nodiscard]] Vec3f hinge() const { return mouth + millimetre * Vec3f(0, 32, -88); }

    Quatf facing = Quatf::Identity();
    float millimetre = 0;            ///< of an adult's face, on this one [m]
    std::array<EyeOpening, 2> eyes;  ///< by Side
    float browHeight = 0;            ///< above the eyes
    Vec3f mouth = Vec3f::Zero();     ///< the middle of the seam between the lips
    Vec3f chin = Vec3f::Zero();      ///< where it turns under
};

/// `given` is empty, or as readLandmarks() gives them. Nothing for a head with neither lips nor eyeballs.
[[nodiscard]] std::optional<FaceLandmarks> findFaceLandmarks(const Figure& figure, const Head& head,
                                                             const LipCurve* lips,
                                                             std::span<const std::array<double, 3>> given);

}  // namespace sinew
