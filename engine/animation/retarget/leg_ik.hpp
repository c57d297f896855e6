/// Inverse kinematics for an animal's leg, of any number of joints.
#pragma once

#include "engine/content/tetrapod.hpp"

namespace sinew {

/// Brings the foot's joint to `place` by the least turns, and keeps the foot's rotation. Joints bend about `left`, in
/// the bind pose, and only the way that a real one does; the upper joint also swings sideways.
void reachWithLeg(const Skeleton& skeleton, const Limb& leg, bool isFore, const Vec3& left, const Vec3& place,
                  Pose& pose);

}  // namespace sinew
