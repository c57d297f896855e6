#include "engine/animation/clip_motion.hpp"

#include "engine/animation/retarget/floor_contact.hpp"
#include "engine/animation/retarget/own_skeleton.hpp"
#include "engine/animation/retarget/retarget.hpp"
#include "engine/core/text.hpp"

namespace sinew {

std::vector<int> findTakeStarts(const BvhClip& clip) {
    // Jumps are the joints' mean travel over their mean distance from the root, about 0.5 m on an adult.
    constexpr double kSmallestJump = 0.1;
    constexpr double kSlowestJump = 4;  // per second
    constexpr double kOverNeighbours = 4;
    std::vector<Rigid> before = clip.pose(0);
    double size = 1e-12;
    for (const Rigid& joint : before) size += (joint.translation - before[0].translation).norm();
    std::vector<double> jumps;
    for (int frame = 1; frame < clip.frameCount; ++frame) {
        std::vector<Rigid> now = clip.pose(frame);
        double travel = 0;
        for (int j = 0; j < count(now); ++j) travel += (now[j].translation - before[j].translation).norm();
        jumps.push_back(travel / size);
        before = std::move(now);
    }
    std::vector starts{0};
    for (int i = 0; i < count(jumps); ++i) {
        if (jumps[i] < std::max(kSmallestJump, kSlowestJump * clip.frameTime)) continue;
        std::vector<double> around;
        for (int k = std::max(i - 2, 0); k <= std::min(i + 2, count(jumps) - 1); ++k)
            if (k != i) around.push_back(jumps[k]);
        std::sort(around.begin(), around.end());
        if (around.empty() || jumps[i] > kOverNeighbours * around[around.size() / 2]) starts.push_back(i + 1);
    }
    return starts;
}

std::shared_ptr<const Motion> motionFromClip(BvhClip clip, const Character& character, const Humanoid& humanoid,
                                             UpAxis upAxis, const JointMap& map) {
    if (character.skeleton.empty())
        throw Error("{}: has no skeleton, so {} cannot move it. Export it with its joints and skin weights.",
                    character.source, clip.source);
    const int frameCount = clip.frameCount;
    const double frameTime = 1 / usualFrameRate(1 / clip.frameTime);  // 0.0083333 would drift off the shot's frames
    const std::vector<int> takeStarts = findTakeStarts(clip);
    const auto shared = std::make_shared<const BvhClip>(std::move(clip));
    std::function<Pose(int)> poseAt;
    if (const std::optional<OwnSkeleton> own = map.empty() ? OwnSkeleton::match(*shared, character) : std::nullopt) {
        poseAt = [shared, own = *own](int frame) { return own.pose(shared->pose(frame)); };
    } else if (humanoid.hasArm()) {
        poseAt = [shared, retarget = Retarget(analysePerformer(*shared, upAxis, map), character.skeleton, humanoid)](
                     int frame) { return retarget.pose(shared->pose(frame)); };
        if (humanoid.isComplete()) {
            poseAt = [floating = poseAt,
                      lifts = floorLifts(character, poseAt, frameCount, frameTime, takeStarts)](int frame) {
                Pose pose = floating(frame);
                for (Rigid& joint : pose) joint.translation.y() += lifts[frame];
                return pose;
            };
        }
    } else {
        throw Error(
            "{}: is not a humanoid, and {} has other joint names or offsets than its skeleton. Use a clip exported "
            "from this character.",
            character.source, shared->source);
    }
    return std::make_shared<KeyedMotion>(
        [poseAt, skeleton = character.skeleton](int frame) { return toLocalPose(skeleton, poseAt(frame)); }, frameCount,
        frameTime, takeStarts);
}

}  // namespace sinew
