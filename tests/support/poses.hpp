/// Motions made from joint angles, for any humanoid. Angles are from the straight limb.
#pragma once

#include "engine/animation/motion.hpp"
#include "engine/rigging/body.hpp"

namespace sinew::test {

using MotionPtr = std::shared_ptr<const Motion>;

/// `pose` changes the bind pose, given the time [s].
inline MotionPtr scripted(const Body& body, double duration, const std::function<void(double, LocalPose&)>& pose) {
    const auto keyAt = [pose, joints = body.character().skeleton.size()](int key) {
        LocalPose local(joints);
        pose(key / 120.0, local);
        return local;
    };
    return std::make_shared<KeyedMotion>(keyAt, static_cast<int>(duration * 120) + 1, 1 / 120.0, std::vector{0});
}

inline MotionPtr holding(const Body& body, const std::vector<std::pair<int, Quat>>& turns) {
    return scripted(body, 2, [turns](double /*time*/, LocalPose& pose) {
        for (const auto& [joint, turn] : turns) pose[joint].rotation = turn;
    });
}

inline std::pair<int, Quat> hingeAt(const Body& body, LimbType type, Side side, double angle) {
    const DeformJoints::LimbJoints& limb = body.figure.deformJoints.limb(type, side);
    const double atRest = angleBetween(limb.frames.upper * Vec3::UnitX(), limb.frames.lower * Vec3::UnitX());
    return {limb.joints.middle, fromRotationVector(limb.frames.upper * Vec3::UnitZ() * (angle - atRest))};
}

inline MotionPtr bentElbow(const Body& body, double angle) {
    return holding(body, {hingeAt(body, LimbType::Arm, kLeft, angle)});
}

inline MotionPtr twistedWrist(const Body& body, double angle) {
    const DeformJoints::LimbJoints& arm = body.figure.deformJoints.limb(LimbType::Arm, kLeft);
    return holding(body, {{arm.joints.end, fromRotationVector(arm.frames.lower * Vec3::UnitX() * angle)}});
}

/// The left arm overhead, with no help from the clavicle; the right elbow at 135 degrees; the left hip at 100 and
/// the left knee at 125.
inline MotionPtr harshPose(const Body& body) {
    const Figure& figure = body.figure;
    const Quat facing = bodyFrame(figure.character.skeleton, figure.tetrapod);
    const DeformJoints::LimbJoints& arm = figure.deformJoints.limb(LimbType::Arm, kLeft);
    const Vec3 overhead = facing * Vec3(std::sin(160 * kDegree), -std::cos(160 * kDegree), 0.1);
    return holding(body,
                   {{arm.joints.upper, rotationBetween(arm.frames.upper * Vec3::UnitX(), overhead)},
                    hingeAt(body, LimbType::Arm, kRight, 135 * kDegree),
                    {figure.tetrapod.legs[kLeft].upper, fromRotationVector(facing * Vec3::UnitX() * -100 * kDegree)},
                    hingeAt(body, LimbType::Leg, kLeft, 125 * kDegree)});
}

}  // namespace sinew::test
