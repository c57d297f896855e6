/// The human in a motion capture clip, described without reference to the clip's joint axes, units or zero pose.
#pragma once

#include "engine/formats/bvh.hpp"
#include "engine/rigging/skinning/limb_frames.hpp"
#include "engine/scene/rig_edits.hpp"
#include "engine/scene/settings.hpp"

namespace sinew {

struct Performer {
    Skeleton skeleton;  ///< in the zero pose
    Tetrapod humanoid;
    Mat3 toYUp = Mat3::Identity();
    double legLength = 0;  ///< in the clip's units

    // Each frame is in its joint's own axes: the joint's world rotation times it is the anatomical frame.
    std::array<LimbFrames, 2> arms;
    std::array<LimbFrames, 2> legs;
    std::vector<Quat> trunkFrames;  ///< by joint, as bodyFrame(); set for the hips, spine, neck and head

    /// Where a clavicle points at ease, in the chest's frame; nothing if the clip does not move it.
    std::array<std::optional<Vec3>, 2> easedClavicles;
};

/// How a clavicle usually swings up with an arm that points along `arm`. Both are in the chest's frame.
[[nodiscard]] Vec3 clavicleRise(Side side, const Vec3& arm);

/// Throws if the clip is not of a humanoid.
[[nodiscard]] Performer analysePerformer(const BvhClip& clip, UpAxis upAxis, const JointMap& map = {});

/// The clip's joints where its first frame puts them.
[[nodiscard]] Skeleton openingSkeleton(const BvhClip& clip);

}  // namespace sinew
