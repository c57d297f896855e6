/// Poses a quadruped as another moves. Spine, neck and legs turn from their own stand as the performer's do from its,
/// and the tail points the same way. Then the trunk sinks until each leg can reach, and the feet are planted.
#pragma once

#include "engine/animation/retarget/animal_performer.hpp"
#include "engine/rigging/figure/figure.hpp"

namespace sinew {

class AnimalRetarget {
public:
    /// The takes run between `takeBounds`, the last of which is the count of frames.
    AnimalRetarget(AnimalPerformer performer, const Figure& figure, std::span<const int> takeBounds);

    [[nodiscard]] Pose pose(int frame) const;

private:
    struct Leg {
        Limb ours, theirs;
        Vec3 toe, heel;  ///< on the sole, in the bind pose
        double reach;    ///< from its upper joint to its foot's [m]
    };
    /// What is planned over the whole take.
    struct Plan {
        std::array<Vec3, 4> toes;
        Vec2 sinks;  ///< of the hips and the shoulders [m]
    };

    void measureLeg(const Figure& figure, Leg& leg) const;
    [[nodiscard]] Pose copyAngles(const AnimalPose& seen) const;
    void turnChain(const AnimalPose& seen, std::span<const int> from, std::span<const int> to,
                   std::vector<std::optional<Quat>>& turns) const;
    void pointTail(const AnimalPose& seen, Pose& pose) const;
    void planTake(int start, int end);
    /// Where the foot's joint is when its toe is at `toe`.
    [[nodiscard]] Vec3 footPlace(const Leg& leg, const Pose& pose, const Vec3& toe) const;
    [[nodiscard]] Vec3 posed(const Pose& pose, int joint) const { return pose[joint] * skeleton_[joint].position(); }

    AnimalPerformer performer_;
    Skeleton skeleton_;
    Tetrapod rig_;
    Quat body_;
    std::array<Leg, 4> legs_;
    std::vector<int> freeTail_;  ///< its joints behind the rump
    double floor_;               ///< in the bind pose [m]
    double scale_ = 0;           ///< metres per unit of the clip
    std::vector<Plan> plans_;    ///< by frame
};

}  // namespace sinew
