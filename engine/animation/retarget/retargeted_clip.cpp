#include "engine/animation/retarget/retargeted_clip.hpp"

#include "engine/animation/retarget/animal_retarget.hpp"
#include "engine/animation/retarget/arm_clearance.hpp"
#include "engine/animation/retarget/bent_toes.hpp"
#include "engine/animation/retarget/floor_contact.hpp"
#include "engine/animation/retarget/planted_feet.hpp"
#include "engine/content/loose_bones.hpp"

namespace sinew {
namespace {

template <class Stage>
PoseOfFrame followedBy(PoseOfFrame poseAt, Stage stage) {
    return [poseAt = std::move(poseAt), stage = std::make_shared<const Stage>(std::move(stage))](int frame) {
        Pose pose = poseAt(frame);
        stage->apply(frame, pose);
        return pose;
    };
}

struct FloorLift {
    std::vector<double> lifts;

    void apply(int frame, Pose& pose) const {
        for (Rigid& joint : pose) joint.translation.y() += lifts[frame];
    }
};

struct HeldHand {
    Skeleton skeleton;
    Hand hand;
    DigitDirections directions;

    void apply(int /*frame*/, Pose& pose) const { hand.point(skeleton, directions, pose); }
};

}  // namespace

void connectLooseBones(BvhClip& clip) {
    const std::optional<ConnectedSkeleton> connected = connectLooseBones(openingSkeleton(clip));
    if (!connected) return;
    const std::vector<Vec3> zeroPose = clip.zeroPose();
    std::vector<std::vector<Rigid>> poses(clip.frameCount);
    for (int frame = 0; frame < clip.frameCount; ++frame)
        for (const std::vector<Rigid> world = clip.pose(frame); const int source : connected->sources)
            poses[frame].push_back(world[source]);
    std::vector<BvhJoint> joints;
    for (const int source : connected->sources) {
        const int parent = connected->skeleton[joints.size()].parent;
        BvhJoint& joint = joints.emplace_back(clip.joints[source]);
        joint.parent = parent;
        joint.offset = zeroPose[source] - (parent < 0 ? Vec3(Vec3::Zero()) : zeroPose[connected->sources[parent]]);
    }
    clip.joints = std::move(joints);
    clip.poses = std::move(poses);
}

PoseOfFrame withHandPose(PoseOfFrame poseAt, const Figure& figure, HandPose hands) {
    const Skeleton& skeleton = figure.character.skeleton;
    for (const Side side : kSides) {
        const Limb& arm = figure.tetrapod.arms[side];
        if (!arm.exists() || figure.tetrapod.isOnAllFours || hands == HandPose::Automatic) continue;
        const Hand hand(skeleton, arm.end,
                        limbFrames(skeleton, arm, LimbType::Arm, bodyFrame(skeleton, figure.tetrapod)).end);
        poseAt = followedBy(poseAt, HeldHand{skeleton, hand, hand.directionsOf(hands, side)});
    }
    return poseAt;
}

PoseOfFrame retargetClip(BvhClip clip, const Figure& figure, const ClipOptions& options,
                         std::span<const int> takeStarts) {
    const auto shared = std::make_shared<const BvhClip>(std::move(clip));
    std::vector<int> takeBounds(takeStarts.begin(), takeStarts.end());
    takeBounds.push_back(shared->frameCount);
    if (figure.tetrapod.isOnAllFours) {
        const auto animal = std::make_shared<const AnimalRetarget>(
            AnimalPerformer(shared, options.upAxis, options.jointMap), figure, takeBounds);
        return [animal](int frame) { return animal->pose(frame); };
    }
    const Retarget retarget(analysePerformer(*shared, options.upAxis, options.jointMap), figure.character.skeleton,
                            figure.tetrapod);
    PoseOfFrame poseAt = [shared, retarget](int frame) { return retarget.pose(shared->pose(frame)); };
    poseAt = withHandPose(poseAt, figure, options.hands);
    if (!figure.tetrapod.isComplete()) return poseAt;
    poseAt = followedBy(poseAt, PlantedFeet(retarget, *shared, takeBounds));
    poseAt = followedBy(poseAt, ArmClearance(figure, poseAt, shared->frameTime, takeBounds));
    const PoseOfFrame onLevelToes =
        followedBy(poseAt, BentToes(figure.character, figure.tetrapod, std::numeric_limits<double>::infinity()));
    poseAt = followedBy(poseAt, FloorLift{floorLifts(figure.character, onLevelToes, shared->frameCount,
                                                     shared->frameTime, takeStarts)});
    return followedBy(poseAt, BentToes(figure.character, figure.tetrapod, 0));
}

}  // namespace sinew
