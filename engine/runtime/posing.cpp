#include "engine/runtime/posing.hpp"

#include "engine/animation/face/face.hpp"
#include "engine/rigging/skin/skin_rig.hpp"
#include "engine/runtime/bone_slips.hpp"

namespace sinew {
namespace {

constexpr double kVelocityInterval = 0.01;  // [s]
constexpr double kSettlingShare = 0.5;      // of the pre-roll, which is left once the pose is reached

LocalPose sampleWithHead(const Model& model, const Take& take, double time) {
    LocalPose pose = model.motion->sample(take, time);
    model.face->turnHead(time, pose);
    return pose;
}

JointEfforts effortsAt(const Model& model, const ShotSegment& segment, double time) {
    // A difference this wide passes the body's own accelerations and not the capture's noise.
    const double interval = 0.06 * responseScale(model);  // [s]
    // A clip that stops in mid-stride is no reason to brace, so its last efforts hold for a moment.
    const double wanted = time + model.settings.firingLead * responseScale(model);
    const double ahead = std::min(wanted, segment.take().end - interval);
    const double at = wanted < segment.take().end + 4 * interval ? ahead : wanted;
    return model.firing->dynamics().efforts(
        {segment.pose(model, at - interval), segment.pose(model, at), segment.pose(model, at + interval)}, interval,
        model.groundVelocity);
}

}  // namespace

ShotSegment::ShotSegment(const Model& model, double startTime)
    : take_(model.motion->takeAt(startTime)),
      start_(startTime),
      first_(sampleWithHead(model, take_, startTime)),
      soonAfter_(sampleWithHead(model, take_, startTime + kVelocityInterval)) {}

Pose ShotSegment::pose(const Model& model, double time) const {
    const Skeleton& skeleton = model.body->character().skeleton;
    if (time >= start_) return toPose(skeleton, sampleWithHead(model, take_, time));
    constexpr double kWindUp = 0.08;  // [s]; joints gather their speed over about this long
    const double before = time - start_;
    const double arrived = smoothstep(-1.0, -kSettlingShare, before / model.preroll());
    LocalPose local(skeleton.size());
    for (int j = 0; j < count(skeleton); ++j) {
        local[j] = interpolate(first_[j], soonAfter_[j], kWindUp * std::expm1(before / kWindUp) / kVelocityInterval);
        // The root travels steadily, which the flesh does not feel.
        if (isWithin(skeleton, model.body->rootJoint, j))
            local[j].translation = mix(first_[j].translation, soonAfter_[j].translation, before / kVelocityInterval);
        else
            local[j] = interpolate(Rigid(), local[j], arrived);
    }
    return toPose(skeleton, local);
}

float ShotSegment::arrival(const Model& model, double time) const {
    return static_cast<float>(smoothstep(-kSettlingShare, -kSettlingShare / 2, (time - start_) / model.preroll()));
}

void StepPose::set(const Model& model, const ShotSegment& segment, double stepTime) {
    const Body& body = *model.body;
    time = stepTime;
    Pose pose = segment.pose(model, time);
    slips = takeSlips(body.figure, model.motion->stretches(segment.take(), time), pose);
    deformJoints = body.figure.deformJoints.derive(std::move(pose));
    blender = DualQuaternions(deformJoints);
    joints = jointPositions(body.character().skeleton, deformJoints);
    origin = joints.empty() ? Vec3::Zero() : joints[body.rootJoint];
    contactTime = std::max(time, segment.start());
    contactOrigin = origin;
    if (time != contactTime && !joints.empty()) {
        Pose atStart = segment.pose(model, contactTime);
        (void)takeSlips(body.figure, model.motion->stretches(segment.take(), contactTime), atStart);
        contactOrigin = atStart[body.rootJoint] * body.figure.jointPosition(body.rootJoint);
    }
    skinning.set(deformJoints, origin);
    shapeDeltas = model.shapeDeltas;
    model.motion->addSurfaceDeltas(segment.take(), time, shapeDeltas);
    bones.clear();
    for (const Bone& bone : body.anatomy.bones)
        bones.push_back(Rigid{Quat::Identity(), -origin} * bone.placement(deformJoints, blender));
    if (!model.muscles.empty()) efforts = effortsAt(model, segment, time);
    skin.set(body.skin->bound, body.skin->sheet.fans, skinning);
    arrival = segment.arrival(model, time);
}

}  // namespace sinew
