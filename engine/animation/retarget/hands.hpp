/// Points the bones of the fingers, as a performer's point or as a hand pose says.
#pragma once

#include "engine/content/humanoid.hpp"
#include "engine/scene/settings.hpp"

namespace sinew {

/// Where the bones of the digits point, in the hand's frame of LimbFrames.
struct DigitDirections {
    std::vector<Vec3> thumb;
    std::vector<std::vector<Vec3>> fingers;  ///< from the thumb's side; empty if the hand has none
};

class Hand {
public:
    Hand() = default;
    /// `frame` is the hand's, in the pose that `skeleton` has.
    Hand(const Skeleton& skeleton, int wrist, const Quat& frame);

    /// `pose` takes that skeleton to another pose; only its rotations count.
    [[nodiscard]] DigitDirections directionsIn(std::span<const Rigid> pose) const;
    [[nodiscard]] DigitDirections directionsOf(HandPose pose, Side side) const;

    /// Each finger takes the directions of the one that lies as far across the other hand.
    void point(const Skeleton& skeleton, const DigitDirections& directions, Pose& pose) const;

private:
    struct Phalanx {
        int joint;
        Vec3 direction;  ///< in the skeleton's own pose. A last bone without a tip goes on as the one before it
    };
    using Phalanges = std::vector<Phalanx>;

    int wrist_ = 0;
    Quat frame_ = Quat::Identity();
    Phalanges thumb_;
    std::vector<Phalanges> fingers_;
};

}  // namespace sinew
