#include "engine/rigging/skinning/deform_joints.hpp"

#include "engine/content/species.hpp"
#include "engine/rigging/skinning/skinning.hpp"

namespace sinew {

DeformJoints::DeformJoints(const Skeleton& skeleton, const Tetrapod& rig, const Species& species,
                           const std::array<Landmarks, 2>& landmarks)
    : skeleton_(skeleton),
      chest_(rig.chest),
      body_(bodyFrame(skeleton, rig)),
      spreads_(skeleton.size()),
      deformJointCount_(count(skeleton)) {
    for (int i = 0; i < count(limbs_); ++i) {
        LimbJoints& limb = limbs_[i];
        limb.type = i < 2 ? LimbType::Arm : LimbType::Leg;
        limb.chain = &species.limbs[i < 2 ? kForelimbs : kHindLimbs];
        limb.joints = (i < 2 ? rig.arms : rig.legs)[i % 2];
        const Limb& joints = limb.joints;
        if (!joints.exists()) continue;
        limb.frames = limbFrames(skeleton, joints, limb.type, body_);
        limb.base = skeleton[joints.upper].parent >= 0 ? skeleton[joints.upper].parent : joints.upper;
        for (int* deformJoint : {&limb.upperStart, &limb.lowerStart, &limb.lowerEnd, &limb.sesamoid})
            *deformJoint = deformJointCount_++;
        const Vec3& middle = skeleton[joints.middle].position();
        limb.upperBone = joints.upper;
        limb.root = skeleton[joints.upper].position();
        limb.bend = middle;
        if (const std::optional<BuriedRoot>& buried = limb.chain->buried) {
            limb.upperBone = deformJointCount_++;
            limb.root = landmarks[i % 2].at(limb.chain->landmarks[0]);
            limb.bend = landmarks[i % 2].at(limb.chain->landmarks[1]);
            if (!buried->girdle.empty()) limb.bladeTop = landmarks[i % 2].at(buried->girdle);
        }
        addSpread(joints.upper, joints.middle,
                  {limb.upperStart, skeleton[joints.middle].parent, skeleton[joints.upper].position(), middle});
        addSpread(joints.middle, joints.end, {limb.lowerStart, limb.lowerEnd, middle, skeleton[joints.end].position()});
    }
}

void DeformJoints::addSpread(int first, int next, const Spread& spread) {
    for (int j = first; j < count(skeleton_); ++j) {
        const Vec3& position = skeleton_[j].position();
        constexpr double kOffBone = 0.05;  // of its length: how far from a bone its twist joints may lie
        const Vec3 onBone = mix(spread.from, spread.to, segmentFraction(position, spread.from, spread.to));
        const bool liesOnBone = (position - onBone).norm() < kOffBone * (spread.to - spread.from).norm();
        if (liesOnBone && isWithin(skeleton_, j, first) && !isWithin(skeleton_, j, next)) spreads_[j] = spread;
    }
}

std::vector<Influence> DeformJoints::spreadTwist(const Vec3& point, std::span<const Influence> influences) const {
    std::vector<Influence> spread;
    for (const Influence& influence : influences) {
        if (influence.joint >= count(spreads_) || spreads_[influence.joint].start < 0) {
            spread.push_back(influence);
            continue;
        }
        const Spread& bone = spreads_[influence.joint];
        const auto t = static_cast<float>(segmentFraction(point, bone.from, bone.to));
        spread.push_back({bone.start, influence.weight * (1 - t)});
        spread.push_back({bone.end, influence.weight * t});
    }
    return tidyInfluences(spread);
}

int DeformJoints::jointOf(int deformJoint) const {
    for (const LimbJoints& limb : limbs_) {
        if (deformJoint == limb.upperStart || deformJoint == limb.upperBone) return limb.joints.upper;
        if (deformJoint == limb.sesamoid && !std::holds_alternative<SesamoidBone>(limb.chain->derivedBone))
            return limb.base;
        if (deformJoint == limb.sesamoid) return limb.joints.carrierOf(skeleton_, kMiddle);
        if (deformJoint >= limb.lowerStart && deformJoint < limb.sesamoid) return limb.joints.middle;
    }
    return deformJoint;
}

/// It rides on the clavicle's outer end but stays flat on the ribs, and turns upward by a part of the arm's rise
/// (the scapulohumeral rhythm).
Rigid DeformJoints::shoulderBlade(const Pose& pose, const LimbJoints& arm, const SlidingBone& blade) const {
    if (chest_ < 0) return pose[arm.base];
    const Vec3 down = body_ * -Vec3::UnitY();
    const Vec3& shoulder = skeleton_[arm.joints.upper].position();
    const Vec3 bindDirection = arm.frames.upper * Vec3::UnitX();
    const Quat fromChest = pose[chest_].rotation.conjugate();
    const auto upward = [&](const Vec3& direction) {
        return blade.upwardRotation *
               smoothstep(blade.elevations[0], blade.elevations[1], angleBetween(direction, down));
    };
    const double outward = (body_ * Vec3::UnitX()).dot(shoulder - skeleton_[chest_].position()) > 0 ? 1 : -1;
    const Vec3 mirror(outward, 1, 1);
    const Vec3 plane = body_ * Vec3(outward * blade.normal.cwiseProduct(mirror));
    const double rise = upward(fromChest * (pose[arm.joints.upper].rotation * bindDirection)) - upward(bindDirection);
    const Vec3 up = -down;
    const double protraction = twistAngle(fromChest * pose[arm.base].rotation, up);
    Quat turn = fromRotationVector(up * protraction) * fromRotationVector(plane.normalized() * rise);

    // The ribs are an upright elliptical cylinder. Sizes are in half-widths of the shoulders.
    const double halfWidth = std::abs((body_ * Vec3::UnitX()).dot(shoulder - skeleton_[chest_].position()));
    const auto armOf = [&](const Vec3& place) -> Vec3 { return body_ * Vec3(place.cwiseProduct(mirror)) * halfWidth; };
    const Vec3 ribs = shoulder + armOf(blade.ribsCentre);
    const auto level = [&](const Vec3& point) {
        return (body_.conjugate() * (point - ribs)).cwiseProduct(Vec3(1, 0, blade.ribsWidthOverDepth)).norm();
    };
    const Vec3 joint = pose[chest_].inverse() * (pose[arm.base] * shoulder);
    // A point steps along the blade's normal, which keeps the upward turn.
    const auto layOnRibs = [&](const Vec3& place, const Vec3& hinge) {
        const Vec3 point = turn * armOf(place);
        const Vec3 back = turn * plane.normalized();
        const Vec3 step = back * back.dot(across(joint + point - ribs, up)) *
                          (level(shoulder + armOf(place)) / level(joint + point) - 1);
        const Vec3 lever = across(point, hinge);
        turn = rotationBetween(lever, lever + across(step, hinge)) * turn;
    };
    for (int i = 0; i < 3 && halfWidth > 1e-6; ++i) {
        layOnRibs(blade.innerEdge, turn * up);
        layOnRibs(blade.lowerTip, turn * armOf(blade.innerEdge).normalized());
    }
    turn = pose[chest_].rotation * turn;
    return {turn, pose[arm.base] * shoulder - turn * shoulder};
}

/// A hip stays in the pelvis. A shoulder goes where its blade swings it, and the blade's top gives way as it must.
void DeformJoints::deriveBuried(const LimbJoints& limb, Pose& pose) const {
    const Rigid& base = pose[limb.base];
    const Rigid& carrier = pose[limb.joints.carrierOf(skeleton_, kUpper)];
    const Vec3 bend = pose[limb.joints.carrierOf(skeleton_, kMiddle)] * limb.bend;
    const auto aimed = [](const Quat& turn, const Vec3& start, const Vec3& end, const Vec3& from, const Vec3& to) {
        const Quat rotation = rotationBetween(turn * (end - start), to - from) * turn;
        return Rigid{rotation, (from + to - rotation * (start + end)) / 2};
    };
    Vec3 root = base * limb.root;
    if (const auto* blade = std::get_if<SlungBone>(&limb.chain->derivedBone)) {
        const Rigid& chest = pose[chest_];
        const Vec3 left = body_ * Vec3::UnitX();
        const Vec3& end = skeleton_[limb.joints.end].position();
        const Vec3 top = chest.inverse() * (base * limb.bladeTop);
        const auto pitchOf = [&](const Vec3& from, const Vec3& to) {
            return std::atan2(left.dot(from.cross(to)), across(from, left).dot(to));
        };
        // Few rigs turn it as far as the whole limb's swing would.
        constexpr double kRigShare = 0.25;
        constexpr double kSinkingRate = 15;  // over the share of its height that the limb has lost
        const Vec3 shoulder = chest.inverse() * (carrier * limb.root);
        const Vec3 reach = chest.inverse() * (pose[limb.joints.end] * end) - top;
        const Vec3 stance = end - limb.bladeTop;
        const Quat turn = fromRotationVector(left * mix(blade->swingShare * std::sin(pitchOf(stance, reach)),
                                                        pitchOf(limb.root - limb.bladeTop, shoulder - top), kRigShare));
        // An upright limb thrusts it up the ribs, and it sinks as the limb slants or folds.
        const Vec3 up = body_ * Vec3::UnitY();
        const double sunk = blade->sinkShare * (limb.root - limb.bladeTop).norm() *
                            std::tanh(kSinkingRate * std::max(1 - reach.dot(up) / stance.dot(up), 0.0));
        // It rises with the elbow, and its lower end keeps a humerus' length from that.
        constexpr double kLiftShare = 0.4;
        const Vec3 elbow = chest.inverse() * bend;
        const double humerus = (limb.root - limb.bend).norm();
        const Vec3 hung =
            top + turn * (limb.root - limb.bladeTop) + (kLiftShare * up.dot(elbow - limb.bend) - sunk) * up;
        // The skin bends at the rig's joint, so that leads if it is where a shoulder should be.
        constexpr double kMostLead = 0.65;
        const double astray = (skeleton_[limb.joints.upper].position() - limb.root).norm() / humerus;
        const Vec3 slung = mix(Vec3(elbow + humerus * (hung - elbow).normalized()), Vec3(shoulder - sunk * up),
                               kMostLead * smoothstep(0.6, 0.2, astray));
        pose[limb.sesamoid] = chest * Rigid{turn, slung - turn * limb.root};
        root = chest * slung;
    }
    pose[limb.upperBone] = aimed(carrier.rotation, limb.root, limb.bend, root, bend);
}

/// A rig's knee is a hinge, on which a deep bend drives the shin through the thigh and leaves a point. A real tibia
/// rides around the femur's condyles, and the kneecap sinks between them, so the joint stays blunt.
void DeformJoints::deriveKnee(const LimbJoints& limb, const SesamoidBone& cap, Pose& pose) const {
    constexpr double kCapRoll = 0.2;  // of the tibia's, by which its ligament draws the kneecap along
    const Limb& joints = limb.joints;
    const Rigid& lower = pose[joints.carrierOf(skeleton_, kMiddle)];
    const Rigid& upper = pose[limb.chain->buried ? limb.upperBone : skeleton_[joints.middle].parent];
    const Vec3 unbending = toRotationVector(lower.rotation.conjugate() * upper.rotation);
    const Vec3 back = limb.frames.lower * Vec3::UnitY() * (limb.bend - limb.root).norm();
    const double sunk = cap.sinkShare * smoothstep(20 * kDegree, 130 * kDegree, unbending.norm());
    const Vec3 roll = pose[limb.lowerStart].rotation * back * -cap.rollShare *
                      smoothstep(80 * kDegree, 165 * kDegree, unbending.norm());
    pose[limb.sesamoid] = Rigid{Quat::Identity(), kCapRoll * roll} * lower *
                          Rigid::about(limb.bend, fromRotationVector((1 - cap.bendShare) * unbending)) *
                          Rigid{Quat::Identity(), sunk * back};
    const Vec3 ankle = pose[joints.middle] * skeleton_[joints.end].position();
    const Vec3 shin = pose[joints.middle] * skeleton_[joints.middle].position() - ankle;
    const Rigid swing = Rigid::about(ankle, rotationBetween(shin, shin + roll));
    for (const int end : {limb.lowerStart, limb.lowerEnd}) pose[end] = swing * pose[end];
}

Pose DeformJoints::derive(Pose pose) const {
    for (int j = 0; j < count(skeleton_); ++j)
        if (const int parent = skeleton_[j].parent; parent >= 0 && pose[j].rotation.dot(pose[parent].rotation) < 0)
            pose[j].rotation.coeffs() *= -1;
    pose.resize(deformJointCount_);
    for (const LimbJoints& limb : limbs_) {
        const Limb& joints = limb.joints;
        if (!joints.exists()) continue;
        const Vec3 upperAxis = limb.frames.upper * Vec3::UnitX();
        const Vec3 lowerAxis = limb.frames.lower * Vec3::UnitX();
        const auto relative = [&](int parent, int child) {
            return pose[parent].rotation.conjugate() * pose[child].rotation;
        };
        const auto turned = [&](int joint, const Vec3& turn) {
            return pose[joint] * Rigid::about(skeleton_[joint].position(), fromRotationVector(turn));
        };

        // Sine of the twist times the squared cosine of half the swing: unlike the twist itself, smooth in any pose.
        const Quat ball = relative(limb.base, joints.upper);
        pose[limb.upperStart] =
            turned(joints.upper, -limb.chain->rootTwistRemoved * 2 * ball.w() * ball.vec().dot(upperAxis) * upperAxis);
        const int upperEnd = skeleton_[joints.middle].parent;
        // A twist that no joint could make must not snap the flesh from one side to the other.
        const auto twist = [&](int parent, int child) {
            return Vec3(foldedAngle(twistAngle(relative(parent, child), lowerAxis), limb.chain->twistLimit) *
                        lowerAxis);
        };
        pose[limb.lowerStart] = turned(joints.middle, -twist(upperEnd, joints.middle));
        pose[limb.lowerEnd] = turned(joints.middle, twist(joints.middle, joints.end));
        if (limb.chain->buried) deriveBuried(limb, pose);
        if (const auto* blade = std::get_if<SlidingBone>(&limb.chain->derivedBone))
            pose[limb.sesamoid] = shoulderBlade(pose, limb, *blade);
        if (const auto* cap = std::get_if<SesamoidBone>(&limb.chain->derivedBone)) deriveKnee(limb, *cap, pose);
    }
    return pose;
}

}  // namespace sinew
