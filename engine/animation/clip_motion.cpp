#include "engine/animation/clip_motion.hpp"

#include "engine/animation/retarget/capture_repair.hpp"
#include "engine/animation/retarget/own_skeleton.hpp"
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

std::shared_ptr<const Motion> motionFromClip(BvhClip clip, const Figure& figure, const ClipOptions& options,
                                             const Warn& warn) {
    const Character& character = figure.character;
    if (character.skeleton.empty())
        throw Error("{}: has no skeleton, so {} cannot move it. Export it with its joints and skin weights.",
                    character.source, clip.source);
    const int frameCount = clip.frameCount;
    const double frameTime = 1 / usualFrameRate(1 / clip.frameTime);  // 0.0083333 would drift off the shot's frames
    const std::optional<OwnSkeleton> own =
        options.jointMap.empty() ? OwnSkeleton::match(clip, character) : std::nullopt;
    std::vector<int> takeStarts = findTakeStarts(clip);
    PoseOfFrame poseAt;
    if (own) {
        poseAt = [shared = std::make_shared<const BvhClip>(std::move(clip)), own = *own](int frame) {
            return own.pose(shared->pose(frame));
        };
        poseAt = withHandPose(poseAt, figure, options.hands);
    } else if (figure.tetrapod.hasArm()) {
        connectLooseBones(clip);
        if (const std::vector<CaptureRepair> repairs = repairCapture(clip, takeStarts); !repairs.empty()) {
            warn(fmt::format("{}: {}", clip.source, describeRepairs(clip, repairs)));
            takeStarts = findTakeStarts(clip);
        }
        poseAt = retargetClip(std::move(clip), figure, options, takeStarts);
    } else {
        throw Error(
            "{}: is neither a humanoid nor a quadruped, and {} has other joint names or offsets than its skeleton. Use "
            "a clip exported "
            "from this character.",
            character.source, clip.source);
    }
    const auto motion = std::make_shared<KeyedMotion>(
        [poseAt, skeleton = character.skeleton](int frame) { return toLocalPose(skeleton, poseAt(frame)); }, frameCount,
        frameTime, takeStarts);
    motion->manner = own ? "as written" : kRetargeted;
    return motion;
}

}  // namespace sinew
