#include "engine/animation/retarget/performer.hpp"

#include "engine/scene/joint_roles.hpp"

#include "engine/content/character.hpp"

namespace sinew {
namespace {

using World = std::vector<Rigid>;

std::vector<World> samplePoses(const BvhClip& clip) {
    constexpr int kMostSamples = 600;
    std::vector<World> poses;
    for (int frame = 0; frame < clip.frameCount; frame += 1 + clip.frameCount / kMostSamples)
        poses.push_back(clip.pose(frame));
    return poses;
}

Skeleton skeletonAt(const BvhClip& clip, const World& world) {
    Skeleton skeleton;
    for (int j = 0; j < count(clip.joints); ++j)
        skeleton.push_back({clip.joints[j].name, clip.joints[j].parent, world[j]});
    return skeleton;
}

/// Bone offsets come from a frame, since position channels may replace the declared ones.
Skeleton zeroPoseSkeleton(const BvhClip& clip, const World& world) {
    Skeleton skeleton = skeletonAt(clip, World(world.size()));
    for (int j = 0; j < count(skeleton); ++j)
        if (const int parent = skeleton[j].parent; parent >= 0)
            skeleton[j].bind.translation = skeleton[parent].position() + world[parent].inverse() * world[j].translation;
    return skeleton;
}

Vec3 between(const World& world, int from, int to) { return world[to].translation - world[from].translation; }

struct Stance {
    Vec3 trunk, legs, hipLine, shoulderLine;

    template <class PositionOf>
    Stance(const Tetrapod& humanoid, const PositionOf& at) {
        const auto middle = [&](const std::array<Limb, 2>& limbs, int Limb::*joint) -> Vec3 {
            return (at(limbs[kLeft].*joint) + at(limbs[kRight].*joint)) / 2;
        };
        trunk = middle(humanoid.arms, &Limb::upper) - middle(humanoid.legs, &Limb::upper);
        legs = middle(humanoid.legs, &Limb::upper) - middle(humanoid.legs, &Limb::end);
        hipLine = at(humanoid.legs[kLeft].upper) - at(humanoid.legs[kRight].upper);
        shoulderLine = at(humanoid.arms[kLeft].upper) - at(humanoid.arms[kRight].upper);
    }
    /// [rad]; 0 for a figure that stands straight.
    [[nodiscard]] double crookedness() const { return angleBetween(trunk, legs) + angleBetween(hipLine, shoulderLine); }
};

Stance stanceOf(const Tetrapod& humanoid, const World& world) {
    return {humanoid, [&](int joint) { return world[joint].translation; }};
}

/// A human who sits or crawls is bent at the hips too, but has wide shoulders or a zero pose that stands.
bool isQuadruped(const Performer& performer, const std::vector<World>& poses) {
    constexpr double kNarrowestShoulders = 0.45;  // of a human, over the trunk's length
    const auto isBent = [](const Stance& stance) { return angleBetween(stance.trunk, stance.legs) > 45 * kDegree; };
    double bentShare = 0;
    double shoulders = 0;
    for (const World& world : poses) {
        const Stance stance = stanceOf(performer.humanoid, world);
        bentShare += isBent(stance) ? 1.0 / count(poses) : 0;
        shoulders += stance.shoulderLine.norm() / stance.trunk.norm() / count(poses);
    }
    const bool zeroStands = performer.humanoid.standsUpright(performer.skeleton);
    return (bentShare > 0.5 && shoulders < kNarrowestShoulders) || (bentShare > 0.9 && !zeroStands && shoulders < 0.6);
}

Vec3 findUp(const Tetrapod& humanoid, const std::vector<World>& poses, UpAxis upAxis) {
    if (upAxis != UpAxis::Automatic) return upAxis == UpAxis::Y ? Vec3::UnitY() : Vec3::UnitZ();
    Vec3 mean = Vec3::Zero();
    for (const World& world : poses) {
        const Stance stance = stanceOf(humanoid, world);
        mean += (stance.trunk + stance.legs).normalized() / count(poses);
    }
    return mean.z() > 0.6 ? Vec3::UnitZ() : Vec3::UnitY();
}

/// The zero pose is the neutral stance in most clips. In those where it is a jumble, the straightest frame serves.
std::vector<Quat> findTrunkFrames(const Performer& performer, const std::vector<World>& poses) {
    const Tetrapod& humanoid = performer.humanoid;
    const Stance zero(humanoid, [&](int joint) { return performer.skeleton[joint].position(); });
    const Vec3 zeroUp = zero.trunk + zero.legs;
    std::vector<Quat> frames(
        performer.skeleton.size(),
        bodyFrame(zero.hipLine,
                  angleBetween(zeroUp, nearestAxis(zeroUp)) < 15 * kDegree ? nearestAxis(zeroUp) : zeroUp));
    if (zero.crookedness() < 30 * kDegree) return frames;

    const Vec3 up = performer.toYUp.row(1);
    const World& straightest = *std::ranges::min_element(poses, {}, [&](const World& world) {
        const Stance stance = stanceOf(humanoid, world);
        return stance.crookedness() + angleBetween(stance.trunk, up);
    });
    const Stance stance = stanceOf(humanoid, straightest);
    const Vec3 left = stance.hipLine.normalized() + stance.shoulderLine.normalized();
    for (int j = 0; j < count(frames); ++j)
        frames[j] = straightest[j].rotation.conjugate() * bodyFrame(left, j == humanoid.head ? up : stance.trunk);
    frames[humanoid.hips] = straightest[humanoid.hips].rotation.conjugate() * bodyFrame(stance.hipLine, stance.trunk);
    return frames;
}

/// The hinge is the mean of the axes that the limb is seen to bend about, which no zero pose can misstate.
LimbFrames findLimbFrames(const Performer& performer, const Limb& limb, LimbType type,
                          const std::vector<World>& poses) {
    const Skeleton& skeleton = performer.skeleton;
    const Vec3 upper = skeleton[limb.middle].position() - skeleton[limb.upper].position();
    const Vec3 lower = skeleton[limb.end].position() - skeleton[limb.middle].position();
    Vec3 hinge = 0.1 * usualHinge(type, upper, performer.trunkFrames[performer.humanoid.hips]);
    for (const World& world : poses) {
        const Vec3 a = between(world, limb.upper, limb.middle);
        const Vec3 b = between(world, limb.middle, limb.end);
        hinge += world[limb.upper].rotation.conjugate() * a.cross(b).normalized() * bendConfidence(a, b);
    }
    return {boneFrame(upper, hinge), boneFrame(lower, hinge)};
}

/// A joint's End Site, or that of the chain below it, as a direction in the zero pose.
std::optional<Vec3> tipBelow(const BvhClip& clip, const Skeleton& skeleton, int joint) {
    for (int j = std::max(joint, 0); joint >= 0 && j < count(skeleton) && isWithin(skeleton, j, joint); ++j)
        if (clip.joints[j].endSite)
            return skeleton[j].position() + clip.joints[j].endSite.value_or(Vec3::Zero()) - skeleton[joint].position();
    return std::nullopt;
}

/// A foot is flat while it is planted: still, and as low as it gets.
Quat findFootFrame(const BvhClip& clip, const Performer& performer, Side side, const std::vector<World>& poses) {
    const Limb& leg = performer.humanoid.legs[side];
    const Skeleton& skeleton = performer.skeleton;
    const Vec3 up = performer.toYUp.row(1);
    const auto height = [&](const World& world) { return world[leg.end].translation.dot(up); };
    const double lowest = height(*std::ranges::min_element(poses, {}, height));
    const Vec3 shank = performer.legs[side].lower * -Vec3::UnitX();
    Vec3 flat = 0.1 * shank;
    for (int i = 1; i < count(poses); ++i) {
        const Vec3 seen = poses[i][leg.end].rotation.conjugate() * up;
        const double turned = poses[i][leg.end].rotation.angularDistance(poses[i - 1][leg.end].rotation);
        if (height(poses[i]) < lowest + 0.025 * performer.legLength && angleBetween(seen, shank) < 30 * kDegree)
            flat += seen / (1 + turned / kDegree);
    }
    const Vec3 toes = leg.digit >= 0 ? skeleton[leg.digit].position() - skeleton[leg.end].position()
                                     : tipBelow(clip, skeleton, leg.end).value_or(Vec3::Zero());
    const bool pointsAhead = across(toes, flat.normalized()).norm() > 0.02 * performer.legLength;
    return frameFrom(flat, pointsAhead ? toes : performer.legs[side].lower * -Vec3::UnitY());
}

Quat findHandFrame(const BvhClip& clip, const Performer& performer, Side side) {
    const Limb& arm = performer.humanoid.arms[side];
    Quat frame = handFrame(performer.skeleton, arm, performer.arms[side].lower * Vec3::UnitY());
    const int thumb = findBelow(performer.skeleton, arm.end, JointRole::Thumb);
    const bool thumbStartsAtWrist =
        thumb >= 0 && performer.skeleton[thumb].position().isApprox(performer.skeleton[arm.end].position());
    if (!thumbStartsAtWrist) return frame;
    return frameFrom(frame * Vec3::UnitX(), tipBelow(clip, performer.skeleton, thumb).value_or(frame * Vec3::UnitY()));
}

bool movesClavicle(const Tetrapod& humanoid, Side side, const std::vector<World>& poses) {
    const Limb& arm = humanoid.arms[side];
    const auto direction = [&](const World& world) -> Vec3 {
        return world[humanoid.chest].rotation.conjugate() * between(world, arm.girdle, arm.upper);
    };
    return arm.girdle >= 0 && std::ranges::any_of(poses, [&](const World& world) {
               return angleBetween(direction(world), direction(poses.back())) > kDegree;
           });
}

/// The mean over the clip. Zero poses hold the clavicles at any angle, so they are no guide.
Vec3 easedClavicle(const Performer& performer, Side side, const std::vector<World>& poses) {
    const Limb& arm = performer.humanoid.arms[side];
    const int chest = performer.humanoid.chest;
    Vec3 sum = Vec3::Zero();
    for (const World& world : poses) {
        const Quat toChest = (world[chest].rotation * performer.trunkFrames[chest]).conjugate();
        sum += fromRotationVector(-clavicleRise(side, toChest * between(world, arm.upper, arm.middle))) * toChest *
               between(world, arm.girdle, arm.upper);
    }
    return sum;
}

}  // namespace

Vec3 clavicleRise(Side side, const Vec3& arm) {
    const double rise = 24 * kDegree * smoothstep(50 * kDegree, 180 * kDegree, angleBetween(arm, -Vec3::UnitY()));
    return Vec3::UnitZ() * (side == kLeft ? rise : -rise);
}

Skeleton openingSkeleton(const BvhClip& clip) { return skeletonAt(clip, samplePoses(clip).front()); }

Performer analysePerformer(const BvhClip& clip, UpAxis upAxis, const JointMap& map) {
    const std::vector<World> poses = samplePoses(clip);
    Performer performer;
    performer.skeleton = zeroPoseSkeleton(clip, poses.front());
    const Skeleton opening = skeletonAt(clip, poses.front());
    performer.humanoid = mappedTetrapod(opening, identifyHumanoid(opening), map, clip.source);
    const Tetrapod& humanoid = performer.humanoid;
    if (!humanoid.isComplete())
        throw Error(
            "{}: its skeleton is not the character's own, and no two arms and two legs were found in it. Use a clip of "
            "a whole humanoid, or of the character's skeleton.",
            clip.source);
    if (map.empty() && isQuadruped(performer, poses))
        throw Error("{}: is the clip of a quadruped, and the character is a human. Give a human's clip.", clip.source);
    performer.toYUp = rotationToYUp(findUp(humanoid, poses, upAxis));
    performer.legLength =
        (humanoid.legs[kLeft].length(performer.skeleton) + humanoid.legs[kRight].length(performer.skeleton)) / 2;
    performer.trunkFrames = findTrunkFrames(performer, poses);
    for (const Side side : kSides) {
        performer.arms[side] = findLimbFrames(performer, humanoid.arms[side], LimbType::Arm, poses);
        performer.legs[side] = findLimbFrames(performer, humanoid.legs[side], LimbType::Leg, poses);
        performer.arms[side].end = findHandFrame(clip, performer, side);
        performer.legs[side].end = findFootFrame(clip, performer, side, poses);
        if (movesClavicle(humanoid, side, poses))
            performer.easedClavicles[side] = easedClavicle(performer, side, poses);
    }
    return performer;
}

}  // namespace sinew
