#include "engine/animation/random_poses.hpp"

#include <numeric>
#include <random>

namespace sinew {
namespace {

/// A turn that a joint may make from the bind pose [degrees].
struct Freedom {
    int joint;
    Vec3 axis;
    double low, high;
};

/// About the usual active ranges (American Academy of Orthopaedic Surgeons 1965), less where limbs would cross.
void addLimbFreedoms(const Figure& figure, LimbType type, Side side, std::vector<Freedom>& freedoms) {
    const DeformJoints::LimbJoints& limb = figure.deformJoints.limb(type, side);
    if (!limb.joints.exists()) return;
    const auto add = [&](int joint, const Vec3& axis, double low, double high) {
        const double share = figure.tetrapod.isOnAllFours ? 0.4 : 1;
        if (joint >= 0) freedoms.push_back({joint, axis, share * low, share * high});
    };
    const Quat body =
        figure.tetrapod.isComplete() ? bodyFrame(figure.character.skeleton, figure.tetrapod) : Quat::Identity();
    const Vec3 outward = body * Vec3::UnitZ() * (side == kLeft ? 1 : -1);  // the axis that lifts it sideways
    const Vec3 along = limb.frames.upper * Vec3::UnitX();
    const double lifted = angleBetween(along, -Vec3::UnitY()) / kDegree;
    const double bent = angleBetween(along, limb.frames.lower * Vec3::UnitX()) / kDegree;
    const bool isArm = type == LimbType::Arm;
    add(limb.joints.girdle, outward, -5, 20);
    add(limb.joints.upper, along, -40, 40);
    add(limb.joints.upper, outward, (isArm ? 20 : 3) - lifted, (isArm ? 130 : 40) - lifted);
    add(limb.joints.upper, body * -Vec3::UnitX(), isArm ? -40 : -20, isArm ? 90 : 110);
    add(limb.joints.middle, limb.frames.upper * Vec3::UnitZ(), -bent, 140 - bent);
    add(limb.joints.end, limb.frames.lower * Vec3::UnitX(), isArm ? -70 : -15, isArm ? 70 : 15);
    add(limb.joints.end, limb.frames.lower * Vec3::UnitZ(), -30, 30);
}

std::vector<Freedom> freedomsOf(const Figure& figure, int rootJoint) {
    const Tetrapod& parts = figure.tetrapod;
    const Skeleton& skeleton = figure.character.skeleton;
    std::vector<Freedom> freedoms;
    const auto bend = [&](std::span<const int> chain, double each) {
        for (const int joint : chain)
            for (int axis = 0; axis < 3; ++axis)
                if (!isWithin(skeleton, rootJoint, joint)) freedoms.push_back({joint, Vec3::Unit(axis), -each, each});
    };
    for (const std::vector<int>* chain : {&parts.spine, &parts.neck, &parts.tail})
        bend(*chain, 35.0 / std::max(count(*chain), 1));
    for (const Side side : kSides)
        for (const LimbType type : {LimbType::Arm, LimbType::Leg}) addLimbFreedoms(figure, type, side, freedoms);
    if (freedoms.empty()) {
        std::vector<int> all(skeleton.size());
        std::iota(all.begin(), all.end(), 0);
        bend(all, 20);
    }
    return freedoms;
}

}  // namespace

std::shared_ptr<const Motion> randomPoses(const Figure& figure, int rootJoint, int poses, double fps) {
    constexpr double kMovedShare = 0.75;  // as Epic advises for its ML Deformer
    const auto poseAt = [freedoms = freedomsOf(figure, rootJoint),
                         joints = figure.character.skeleton.size()](int number) {
        LocalPose pose(joints);
        std::mt19937 random(number);
        const auto draw = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
        for (const Freedom& freedom : freedoms) {
            if (number == 0 || draw() > kMovedShare) continue;
            Quat& turn = pose[freedom.joint].rotation;
            turn = fromRotationVector(freedom.axis * mix(freedom.low, freedom.high, draw()) * kDegree) * turn;
        }
        return pose;
    };
    std::vector<int> starts(poses);
    std::iota(starts.begin(), starts.end(), 0);
    const auto motion = std::make_shared<KeyedMotion>(poseAt, poses, 1 / fps, std::move(starts));
    motion->manner = "random poses";
    return motion;
}

}  // namespace sinew
