/// The stages of retargeting a whole clip, in order.
#pragma once

#include <functional>

#include "engine/formats/bvh.hpp"
#include "engine/rigging/figure/figure.hpp"
#include "engine/scene/rig_edits.hpp"
#include "engine/scene/settings.hpp"

namespace sinew {

struct ClipOptions {
    UpAxis upAxis = UpAxis::Automatic;
    HandPose hands = HandPose::Automatic;
    JointMap jointMap = {};
};

using PoseOfFrame = std::function<Pose(int)>;

/// Gives a Rigify clip's loose bones their parents.
void connectLooseBones(BvhClip& clip);

/// Copies the performer's angles, and then poses the hands, plants the feet, clears the arms and finds the floor.
[[nodiscard]] PoseOfFrame retargetClip(BvhClip clip, const Figure& figure, const ClipOptions& options,
                                       std::span<const int> takeStarts);

/// `poseAt` with the fingers held in `hands`, unless that is automatic.
[[nodiscard]] PoseOfFrame withHandPose(PoseOfFrame poseAt, const Figure& figure, HandPose hands);

}  // namespace sinew
