#pragma once

#include "engine/content/skeleton.hpp"

namespace sinew {

/// Turns a posed joint where it stands, with all that lies below it. `turn` is in world space.
inline void turnJoint(const Skeleton& skeleton, int joint, const Quat& turn, Pose& pose) {
    const Rigid change = Rigid::about(pose[joint] * skeleton[joint].position(), turn);
    for (int j = joint; j < count(skeleton); ++j)
        if (isWithin(skeleton, j, joint)) pose[j] = change * pose[j];
}

}  // namespace sinew
