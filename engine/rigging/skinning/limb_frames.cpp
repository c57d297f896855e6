#include "engine/rigging/skinning/limb_frames.hpp"

#include "engine/content/fingers.hpp"

namespace sinew {

Quat bodyFrame(const Vec3& left, const Vec3& up) { return frameFrom(across(left, up.normalized()), up); }

Quat bodyFrame(const Skeleton& skeleton, const Tetrapod& humanoid) {
    if (!humanoid.isComplete()) return Quat::Identity();
    if (humanoid.isOnAllFours)
        return bodyFrame(Vec3::UnitY().cross(midpoint(skeleton, humanoid.arms, &Limb::upper) -
                                             midpoint(skeleton, humanoid.legs, &Limb::upper)),
                         Vec3::UnitY());
    return bodyFrame(skeleton[humanoid.legs[kLeft].upper].position() - skeleton[humanoid.legs[kRight].upper].position(),
                     Vec3::UnitY());
}

Vec3 usualHinge(LimbType type, const Vec3& direction, const Quat& body) {
    const Vec3 flexion = body * (type == LimbType::Arm ? Vec3::UnitZ() : Vec3(-Vec3::UnitZ()));
    return direction.cross(rotationBetween(body * -Vec3::UnitY(), direction) * flexion).normalized();
}

double bendConfidence(const Vec3& upper, const Vec3& lower) {
    return smoothstep(12 * kDegree, 35 * kDegree, angleBetween(upper, lower));
}

Quat boneFrame(const Vec3& direction, const Vec3& hinge) { return frameFrom(direction, hinge.cross(direction)); }

Quat handFrame(const Skeleton& skeleton, const Limb& arm, const Vec3& flexion) {
    const auto at = [&](int joint) { return skeleton[joint].position(); };
    const Vec3 along = arm.digit >= 0 ? at(arm.digit) - at(arm.end) : at(arm.end) - at(arm.middle);
    const int index = findBelow(skeleton, arm.end, JointRole::Index);
    const int little = findBelow(skeleton, arm.end, JointRole::Little);
    const int thumb = findBelow(skeleton, arm.end, JointRole::Thumb);
    Vec3 side = Vec3::Zero();
    if (index >= 0 && little >= 0)
        side = at(index) - at(little);
    else if (thumb >= 0)
        side = at(thumb) - at(arm.end);
    else if (const Fingers fingers = findFingers(skeleton, arm.end);
             !fingers.thumb.empty() && fingers.others.size() > 1)
        side = at(fingers.others.front()[0]) - at(fingers.others.back()[0]);
    return frameFrom(along, along.normalized().cross(side).norm() > 0.005 * arm.length(skeleton) ? side : flexion);
}

LimbFrames limbFrames(const Skeleton& skeleton, const Limb& limb, LimbType type, const Quat& body) {
    const Vec3 upper = skeleton[limb.middle].position() - skeleton[limb.upper].position();
    const Vec3 lower = skeleton[limb.end].position() - skeleton[limb.middle].position();
    const Vec3 hinge = mix(Vec3(usualHinge(type, upper, body) * (limb.skipped <= kMiddle ? -1 : 1)),
                           upper.cross(lower).normalized(), bendConfidence(upper, lower));
    LimbFrames frames{boneFrame(upper, hinge), boneFrame(lower, hinge)};
    const Vec3 toes =
        limb.digit >= 0 ? Vec3(skeleton[limb.digit].position() - skeleton[limb.end].position()) : body * Vec3::UnitZ();
    frames.end = type == LimbType::Arm ? handFrame(skeleton, limb, frames.lower * Vec3::UnitY())
                                       : frameFrom(body * Vec3::UnitY(), toes);
    return frames;
}

}  // namespace sinew
