#pragma once

#include <string>

#include "solvers/math.hpp"

namespace sinew {

using Affine = Eigen::Affine3d;

struct Joint {
    std::string name;
    int parent = -1;  ///< parents come first
    Rigid bind;       ///< in world space
    /// What its file adds to that rotation, which is scale: from the joint's own space, in its own units.
    Mat3 stretch = Mat3::Identity();

    [[nodiscard]] const Vec3& position() const { return bind.translation; }
};
using Skeleton = std::vector<Joint>;

/// For each joint, the transform that takes a point of the bind pose to where the joint has carried it.
using Pose = std::vector<Rigid>;

/// For each joint, a turn about its bind position and then a shift, before its parent's motion, in the axes of the
/// bind pose. All identities give the bind pose, and these interpolate without changing the bones' lengths.
using LocalPose = std::vector<Rigid>;

[[nodiscard]] inline Affine affineOf(const Rigid& rigid) {
    return Eigen::Translation3d(rigid.translation) * rigid.rotation;
}

/// `linear`, with `pivot` kept in place.
[[nodiscard]] inline Affine affineAbout(const Vec3& pivot, const Mat3& linear) {
    Affine affine(linear);
    affine.translation() = pivot - linear * pivot;
    return affine;
}

[[nodiscard]] Pose toPose(const Skeleton& skeleton, const LocalPose& local);
[[nodiscard]] LocalPose toLocalPose(const Skeleton& skeleton, const Pose& pose);

/// In `pose`, or without one in the bind pose.
[[nodiscard]] std::vector<Vec3> jointPositions(const Skeleton& skeleton, const Pose& pose = {});

/// Whether `joint` is `ancestor` or lies below it.
[[nodiscard]] bool isWithin(const Skeleton& skeleton, int joint, int ancestor);

/// The lowest joint that both lie within, or -1.
[[nodiscard]] int commonAncestor(const Skeleton& skeleton, int a, int b);

/// The joints below `ancestor` down to and including `joint`.
[[nodiscard]] std::vector<int> chainBelow(const Skeleton& skeleton, int ancestor, int joint);

}  // namespace sinew
