#include "engine/rigging/anatomy/segment_joints.hpp"

namespace sinew {

const DeformJoints::LimbJoints& limbJoints(const Figure& figure, LimbPair pair, Side side) {
    return figure.deformJoints.limb(pair == kForelimbs ? LimbType::Arm : LimbType::Leg, side);
}

int deformJointOf(const Figure& figure, const Segment& segment, Side side) {
    const Humanoid& rig = figure.humanoid;
    const DeformJoints::LimbJoints& limb = limbJoints(figure, segment.limb.value_or(kHindLimbs), side);
    switch (segment.binding) {
        case Binding::Pelvis:
            return rig.isComplete()
                       ? commonAncestor(figure.character.skeleton, rig.legs[kLeft].upper, rig.legs[kRight].upper)
                       : -1;
        case Binding::Spine:
            return rig.hips;
        case Binding::Neck:
            return rig.chest;
        case Binding::Head:
            return rig.head;
        case Binding::Girdle:
            return limb.base;
        case Binding::Derived:
            return limb.sesamoid;
        case Binding::Upper:
            return limb.joints.upper;
        case Binding::Middle:
            return limb.joints.middle;
        case Binding::End:
            return limb.joints.end;
        case Binding::Digit:
            return limb.joints.digit >= 0 ? limb.joints.digit : limb.joints.end;
    }
    return -1;
}

std::vector<bool> heldJoints(const Figure& figure) {
    const Skeleton& skeleton = figure.character.skeleton;
    std::vector<bool> isHeld(skeleton.size());
    for (const Segment& segment : figure.species->segments) {
        for (const Side side : kSides) {
            const int root = deformJointOf(figure, segment, side);
            if (!segment.isHeld || root < 0) continue;
            for (int j = 0; j < count(skeleton); ++j)
                if (isWithin(skeleton, j, figure.deformJoints.jointOf(root))) isHeld[j] = true;
        }
    }
    return isHeld;
}

}  // namespace sinew
