#pragma once

#include "engine/animation/retarget/hands.hpp"
#include "engine/animation/retarget/performer.hpp"

namespace sinew {

/// Poses a character as a performer stands: limbs and fingers point the same way, elbows and knees bend about their
/// hinges, and travel is scaled by leg length. A lone arm moves as seen from the performer's chest.
class Retarget {
public:
    Retarget(Performer performer, Skeleton skeleton, const Tetrapod& humanoid);

    /// `world` is a frame of the performer's clip.
    [[nodiscard]] Pose pose(std::vector<Rigid> world) const;

    /// A place in the clip, as the character's travel takes it [m].
    [[nodiscard]] Vec3 scaled(const Vec3& place) const { return performer_.toYUp * place * travelScale_; }
    [[nodiscard]] const Performer& performer() const { return performer_; }
    [[nodiscard]] const Skeleton& skeleton() const { return skeleton_; }
    [[nodiscard]] const Tetrapod& humanoid() const { return humanoid_; }

private:
    using JointRotations =
        std::vector<std::optional<Quat>>;  ///< from the bind pose, in world space; else as the parent
    [[nodiscard]] Quat trunkRotation(std::span<const Rigid> world, int performerJoint) const;
    void rotateChain(std::span<const Rigid> world, std::span<const int> from, std::span<const int> to,
                     JointRotations& rotations) const;
    void rotateLimb(std::span<const Rigid> world, LimbType type, Side side, JointRotations& rotations) const;
    void rotateClavicle(std::span<const Rigid> world, Side side, JointRotations& rotations) const;

    Performer performer_;
    Skeleton skeleton_;
    Tetrapod humanoid_;
    Quat body_;
    std::array<LimbFrames, 2> arms_;
    std::array<LimbFrames, 2> legs_;
    std::array<Hand, 2> hands_;
    std::array<Hand, 2> performerHands_;
    double travelScale_ = 0;  ///< metres per unit of the clip
};

}  // namespace sinew
