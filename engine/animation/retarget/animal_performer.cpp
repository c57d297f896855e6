#include "engine/animation/retarget/animal_performer.hpp"

#include "engine/content/character.hpp"
#include "engine/content/quadruped.hpp"
#include "engine/scene/joint_roles.hpp"

namespace sinew {
namespace {

Skeleton animalSkeleton(const BvhClip& clip, std::span<const Rigid> world, const Mat3& toYUp) {
    Skeleton skeleton;
    for (int j = 0; j < count(world); ++j)
        skeleton.push_back(
            {clip.joints[j].name, clip.joints[j].parent, {Quat::Identity(), toYUp * world[j].translation}});
    return skeleton;
}

std::vector<Rigid> restOf(const BvhClip& clip) {
    std::vector<Rigid> world;
    for (const Vec3& position : clip.zeroPose()) world.push_back({Quat::Identity(), position});
    return world;
}

/// Each bone points its mean way, so that the legs of a gallop hang under the trunk.
Skeleton meanSkeleton(const BvhClip& clip, const Mat3& toYUp) {
    constexpr int kFrames = 60;
    const std::vector<Rigid> first = clip.pose(0);
    Skeleton skeleton = animalSkeleton(clip, first, toYUp);
    const auto children = [&](int j) { return std::ranges::count(skeleton, j, &Joint::parent); };
    int hub = 0;
    for (int j = 0; j < count(skeleton); ++j)
        if (children(j) > children(hub)) hub = j;
    std::vector<Vec3> bones(skeleton.size(), Vec3::Zero());
    for (int i = 0; i < kFrames; ++i) {
        const std::vector<Rigid> world = clip.pose(clip.frameCount * i / kFrames);
        const Vec3 up = toYUp.row(1);
        const Quat back =
            fromRotationVector(-up * twistAngle(world[hub].rotation * first[hub].rotation.conjugate(), up));
        for (int j = 0; j < count(skeleton); ++j)
            if (skeleton[j].parent >= 0)
                bones[j] += toYUp * (back * (world[j].translation - world[skeleton[j].parent].translation));
    }
    for (int j = 0; j < count(skeleton); ++j)
        if (const int parent = skeleton[j].parent; parent >= 0)
            skeleton[j].bind.translation =
                skeleton[parent].position() +
                bones[j].normalized() * (first[j].translation - first[parent].translation).norm();
    return skeleton;
}

std::vector<int> rolesIn(Tetrapod rig) {
    std::vector<int> joints;
    for (const auto& [role, joint] : jointRoles(rig)) joints.push_back(*joint);
    return joints;
}

Vec3 pairMiddle(const AnimalPose& pose, const std::array<Limb, 2>& limbs) {
    return (pose.joints[limbs[kLeft].upper] + pose.joints[limbs[kRight].upper]) / 2;
}

}  // namespace

std::pair<Tetrapod, Mat3> identifyAnimal(const BvhClip& clip, UpAxis upAxis) {
    constexpr int kFrames = 24;
    std::pair<Tetrapod, Mat3> best({}, Mat3::Identity());
    int most = 0;
    for (const UpAxis axis : {UpAxis::Y, UpAxis::Z}) {
        if (upAxis != UpAxis::Automatic && upAxis != axis) continue;
        const Mat3 toYUp = rotationToYUp(axis == UpAxis::Y ? Vec3::UnitY() : Vec3::UnitZ());
        std::map<std::vector<int>, int> votes;
        const auto vote = [&](const Skeleton& skeleton, int weight) {
            const Tetrapod rig = identifyQuadruped(skeleton);
            if (!rig.isComplete() || (votes[rolesIn(rig)] += weight) <= most) return;
            most = votes[rolesIn(rig)];
            best = {rig, toYUp};
        };
        for (int i = 0; i < kFrames; ++i)
            vote(animalSkeleton(clip, clip.pose(clip.frameCount * i / kFrames), toYUp), 1);
        vote(meanSkeleton(clip, toYUp), kFrames / 3);
        if (axis == UpAxis::Y || !votes.empty()) vote(animalSkeleton(clip, restOf(clip), toYUp), kFrames);
    }
    // A person is on all fours for a moment in a cartwheel or a crawl, and stands in the zero pose.
    const bool isPerson = identifyTetrapod(animalSkeleton(clip, restOf(clip), best.second)).isBiped();
    if (most < kFrames / 6 || isPerson) best.first = {};
    best.first.isOnAllFours = true;
    return best;
}

AnimalPerformer::AnimalPerformer(std::shared_ptr<const BvhClip> clip, UpAxis upAxis, const JointMap& map)
    : clip_(std::move(clip)) {
    constexpr int kMostSamples = 600;
    constexpr double kLow = 0.04;  // of the leg's length, within which a foot counts as down
    const auto [found, toYUp] = identifyAnimal(*clip_, upAxis);
    toYUp_ = Quat(toYUp);
    standing = animalSkeleton(*clip_, clip_->pose(0), toYUp);
    rig = mappedTetrapod(standing, found, map, clip_->source);
    if (!rig.isComplete())
        throw Error(
            "{}: no animal on four legs was found in it, and the character is a quadruped. Give a quadruped's clip, or "
            "map its joints.",
            clip_->source);
    std::vector<AnimalPose> poses;
    for (int frame = 0; frame < clip_->frameCount; frame += 1 + clip_->frameCount / kMostSamples)
        poses.push_back(seen(clip_->pose(frame)));
    std::vector<std::array<double, 4>> bearing(poses.size());
    const std::array<Limb, 4> limbs = rig.limbs();
    for (int l = 0; l < count(limbs); ++l) {
        std::vector<double> heights;
        heights.reserve(poses.size());
        for (const AnimalPose& pose : poses) heights.push_back(pose.joints[limbs[l].foot()].y());
        std::ranges::sort(heights);
        soles[l] = heights[heights.size() / 12];
        for (int i = 0; i < count(poses); ++i)
            bearing[i][l] = smoothstep(2 * kLow, kLow,
                                       (poses[i].joints[limbs[l].foot()].y() - soles[l]) / limbs[l].length(standing));
    }
    // A zero pose that stands is the rigger's word on how the animal does. Otherwise the clip's steps must show it.
    const std::vector<Rigid> rest = restOf(*clip_);
    if (const Tetrapod still = identifyQuadruped(animalSkeleton(*clip_, rest, toYUp));
        still.hips == rig.hips && still.chest == rig.chest) {
        poses = {seen(rest)};
        bearing = {{1, 1, 1, 1}};
    }
    findStand(poses, bearing);
}

AnimalPose AnimalPerformer::seen(std::span<const Rigid> world) const {
    AnimalPose pose;
    for (const Rigid& joint : world) {
        pose.joints.push_back(toYUp_ * joint.translation);
        pose.turns.push_back(toYUp_ * joint.rotation);
    }
    // No one joint of a neck turns this far, but a capture's solve can leave one turned over for many frames.
    for (const int joint : rig.neck) {
        const double angle = pose.turns[joint].angularDistance(pose.turns[standing[joint].parent]);
        pose.neckTrust = std::min(pose.neckTrust, smoothstep(110 * kDegree, 75 * kDegree, angle));
    }
    // The line across the limbs holds the heading when the trunk rears.
    Vec3 left = Vec3::UnitY().cross(pairMiddle(pose, rig.arms) - pairMiddle(pose, rig.legs));
    for (const auto& limbs : {rig.arms, rig.legs})
        left += pose.joints[limbs[kLeft].upper] - pose.joints[limbs[kRight].upper];
    pose.heading = fromRotationVector(Vec3::UnitY() * std::atan2(-left.z(), left.x()));
    return pose;
}

void AnimalPerformer::findStand(std::span<const AnimalPose> poses, std::span<const std::array<double, 4>> bearing) {
    const std::array<Limb, 4> limbs = rig.limbs();
    for (int j = 0; j < count(standing); ++j) {
        const auto limb =
            std::ranges::find_if(limbs, [&](const Limb& own) { return isWithin(standing, j, own.upper); }) -
            limbs.begin();
        Eigen::Vector4d turn = Eigen::Vector4d::Zero();
        Eigen::Vector4d place = Eigen::Vector4d::Zero();
        for (int i = 0; i < count(poses); ++i) {
            const AnimalPose& pose = poses[i];
            const double weight = 1e-6 + (limb < count(limbs) ? bearing[i][limb]
                                                              : (bearing[i][0] + bearing[i][1] + 0.05) *
                                                                    (bearing[i][2] + bearing[i][3] + 0.05));
            const Eigen::Vector4d own = (pose.heading.conjugate() * pose.turns[j]).coeffs();
            turn += std::copysign(isOnNeck(j) ? weight * (pose.neckTrust + 1e-6) : weight, turn.dot(own)) * own;
            const Vec3 middle = across((pairMiddle(pose, rig.arms) + pairMiddle(pose, rig.legs)) / 2, Vec3::UnitY());
            place += weight * (pose.heading.conjugate() * (pose.joints[j] - middle)).homogeneous();
        }
        standingTurns_.emplace_back(turn.normalized());
        standing[j].bind.translation = place.hnormalized();
    }
    double ground = std::numeric_limits<double>::max();
    for (const Limb& limb : limbs) ground = std::min(ground, standing[limb.foot()].position().y());
    for (Joint& joint : standing) joint.bind.translation.y() -= ground;
}

AnimalPose AnimalPerformer::pose(int frame) const {
    AnimalPose pose = seen(clip_->pose(frame));
    for (int j = 0; j < count(pose.turns); ++j) pose.turns[j] *= standingTurns_[j].conjugate();
    for (int j = 0; j < count(pose.turns) && pose.neckTrust < 1; ++j)
        if (isOnNeck(j)) pose.turns[j] = pose.turns[rig.chest].slerp(pose.neckTrust, pose.turns[j]);
    return pose;
}

}  // namespace sinew
