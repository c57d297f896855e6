#include "engine/animation/retarget/retarget.hpp"

namespace sinew {
namespace {

/// Where the middle of each bone lies along a chain, from 0 to 1.
std::vector<double> boneFractions(const Skeleton& skeleton, std::span<const int> chain) {
    std::vector<double> fractions{0};
    for (int i = 1; i < count(chain); ++i)
        fractions.push_back(fractions.back() +
                            (skeleton[chain[i]].position() - skeleton[chain[i - 1]].position()).norm() + 1e-9);
    for (int i = 0; i + 1 < count(chain); ++i) fractions[i] = (fractions[i] + fractions[i + 1]) / 2 / fractions.back();
    fractions.front() = 0;
    fractions.back() = 1;
    return fractions;
}

std::vector<int> chainOf(int first, std::vector<int> middle, int last) {
    middle.insert(middle.begin(), first);
    if (last >= 0) middle.push_back(last);
    return middle;
}

}  // namespace

Retarget::Retarget(Performer performer, Skeleton skeleton, const Tetrapod& humanoid)
    : performer_(std::move(performer)),
      skeleton_(std::move(skeleton)),
      humanoid_(humanoid),
      body_(bodyFrame(skeleton_, humanoid)) {
    for (const Side side : kSides) {
        if (humanoid.arms[side].exists()) {
            arms_[side] = limbFrames(skeleton_, humanoid.arms[side], LimbType::Arm, body_);
            hands_[side] = Hand(skeleton_, humanoid.arms[side].end, arms_[side].end);
            performerHands_[side] =
                Hand(performer_.skeleton, performer_.humanoid.arms[side].end, performer_.arms[side].end);
        }
        if (!humanoid.isComplete()) continue;
        legs_[side] = limbFrames(skeleton_, humanoid.legs[side], LimbType::Leg, body_);
        travelScale_ += humanoid.legs[side].length(skeleton_) / performer_.legLength / 2;
    }
}

Quat Retarget::trunkRotation(std::span<const Rigid> world, int performerJoint) const {
    return world[performerJoint].rotation * performer_.trunkFrames[performerJoint] * body_.conjugate();
}

/// The chains may differ in their number of joints; each bone takes the turn found as far along the performer's.
void Retarget::rotateChain(std::span<const Rigid> world, std::span<const int> from, std::span<const int> to,
                           JointRotations& rotations) const {
    const std::vector<double> theirs = boneFractions(performer_.skeleton, from);
    const std::vector<double> ours = boneFractions(skeleton_, to);
    for (int i = 1; i < count(to); ++i) {
        const int next =
            std::min(static_cast<int>(std::ranges::lower_bound(theirs, ours[i]) - theirs.begin()), count(from) - 1);
        const int last = std::max(next - 1, 0);
        const double t = next == last ? 0 : (ours[i] - theirs[last]) / (theirs[next] - theirs[last]);
        rotations[to[i]] = trunkRotation(world, from[last]).slerp(t, trunkRotation(world, from[next]));
    }
}

void Retarget::rotateLimb(std::span<const Rigid> world, LimbType type, Side side, JointRotations& rotations) const {
    const bool isArm = type == LimbType::Arm;
    const Limb& from = (isArm ? performer_.humanoid.arms : performer_.humanoid.legs)[side];
    const Limb& to = (isArm ? humanoid_.arms : humanoid_.legs)[side];
    const LimbFrames& theirs = (isArm ? performer_.arms : performer_.legs)[side];
    const LimbFrames& ours = (isArm ? arms_ : legs_)[side];
    const Vec3 upper = world[from.middle].translation - world[from.upper].translation;
    const Vec3 lower = world[from.end].translation - world[from.middle].translation;

    // Where the limb is bent, its plane shows the hinge better than the joint's own twist does.
    const Vec3 ownHinge = world[from.upper].rotation * (theirs.upper * Vec3::UnitZ());
    const Vec3 seenHinge = upper.cross(lower).normalized();
    const Vec3 hinge =
        mix(ownHinge, seenHinge, bendConfidence(upper, lower) * smoothstep(-0.3, 0.3, ownHinge.dot(seenHinge)));
    rotations[to.upper] = boneFrame(upper, hinge) * ours.upper.conjugate();
    rotations[to.middle] = boneFrame(lower, hinge) * ours.lower.conjugate();
    const Quat endTurn = world[from.end].rotation * theirs.end * ours.end.conjugate();
    // Swapped markers turn a foot onto its back. It keeps its direction, and loses the roll that no ankle has.
    const Vec3 forward = ours.end * Vec3::UnitY();
    const double roll = isArm ? 0 : twistAngle(rotations[to.middle]->conjugate() * endTurn, forward);
    rotations[to.end] = endTurn * fromRotationVector((foldedAngle(roll, 45 * kDegree) - roll) * forward);
    if (isArm || to.digit < 0 || from.digit < 0) return;
    const Quat footToToes = world[from.digit].rotation * world[from.end].rotation.conjugate();
    const Vec3 toeHinge = endTurn * (ours.end * Vec3::UnitZ());
    const double toeBend = std::clamp(twistAngle(footToToes, toeHinge), -60 * kDegree, 15 * kDegree);
    rotations[to.digit] = *rotations[to.end] * fromRotationVector(ours.end * Vec3::UnitZ() * toeBend);
}

/// Many clips never move the clavicle. It then rises with the arm, as a real one does.
void Retarget::rotateClavicle(std::span<const Rigid> world, Side side, JointRotations& rotations) const {
    const Limb& from = performer_.humanoid.arms[side];
    const int chest = performer_.humanoid.chest;
    const Quat chestFrame = world[chest].rotation * performer_.trunkFrames[chest];
    const Vec3 arm = chestFrame.conjugate() * (world[from.middle].translation - world[from.upper].translation);
    Vec3 swing = clavicleRise(side, arm);
    if (const std::optional<Vec3>& eased = performer_.easedClavicles[side]) {
        const Vec3 now = world[from.upper].translation - world[from.girdle].translation;
        swing = toRotationVector(rotationBetween(*eased, chestFrame.conjugate() * now));
        constexpr double kMostSwing = 35 * kDegree;
        swing *= kMostSwing * std::tanh(swing.norm() / kMostSwing) / std::max(swing.norm(), 1e-12);
    }
    rotations[humanoid_.arms[side].girdle] = chestFrame * fromRotationVector(swing) * body_.conjugate();
}

Pose Retarget::pose(std::vector<Rigid> world) const {
    const Tetrapod& from = performer_.humanoid;
    const Rigid view{humanoid_.isComplete() ? Quat(performer_.toYUp) : trunkRotation(world, from.chest).conjugate()};
    for (Rigid& joint : world) joint = view * joint;

    JointRotations rotations(skeleton_.size());
    if (humanoid_.isComplete()) {
        rotations[humanoid_.hips] = trunkRotation(world, from.hips);
        for (const int above : chainBelow(skeleton_, -1, humanoid_.hips)) rotations[above] = rotations[humanoid_.hips];
        rotateChain(world, chainOf(from.hips, from.spine, -1), chainOf(humanoid_.hips, humanoid_.spine, -1), rotations);
        rotateChain(world, chainOf(from.chest, from.neck, from.head),
                    chainOf(humanoid_.chest, humanoid_.neck, humanoid_.head), rotations);
    }
    for (const Side side : kSides) {
        if (humanoid_.arms[side].girdle >= 0) rotateClavicle(world, side, rotations);
        if (humanoid_.arms[side].exists()) rotateLimb(world, LimbType::Arm, side, rotations);
        if (humanoid_.legs[side].exists()) rotateLimb(world, LimbType::Leg, side, rotations);
    }

    Pose pose(skeleton_.size());
    for (int j = 0; j < count(skeleton_); ++j) {
        int carrier = skeleton_[j].parent;
        // Arms that hang from the neck do not follow its turns.
        if (std::ranges::count(humanoid_.neck, carrier) > 0 && std::ranges::count(humanoid_.arms, j, &Limb::girdle) > 0)
            carrier = humanoid_.chest;
        const Rigid parent = carrier < 0 ? Rigid() : pose[carrier];
        const Quat turn = rotations[j].value_or(parent.rotation);
        pose[j] = {turn, parent * skeleton_[j].position() - turn * skeleton_[j].position()};
    }
    for (const Side side : kSides) hands_[side].point(skeleton_, performerHands_[side].directionsIn(world), pose);
    if (!humanoid_.isComplete()) return pose;
    Vec3 shift = Vec3::Zero();
    for (const Side side : kSides) {
        const int hip = humanoid_.legs[side].upper;
        shift += (world[from.legs[side].upper].translation * travelScale_ - pose[hip] * skeleton_[hip].position()) / 2;
    }
    for (Rigid& joint : pose) joint.translation += shift;
    return pose;
}

}  // namespace sinew
