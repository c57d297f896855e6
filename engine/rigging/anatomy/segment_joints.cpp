#include "engine/rigging/anatomy/segment_joints.hpp"

namespace sinew {

const DeformJoints::LimbJoints& limbJoints(const Figure& figure, LimbPair pair, Side side) {
    return figure.deformJoints.limb(pair == kForelimbs ? LimbType::Arm : LimbType::Leg, side);
}

int deformJointOf(const Figure& figure, const Segment& segment, Side side) {
    const Tetrapod& rig = figure.tetrapod;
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
        case Binding::Jaw:
            return rig.jaw >= 0 ? rig.jaw : rig.head;
        case Binding::Tail:
            return rig.tail.empty() ? -1 : rig.tail[0];
        case Binding::Girdle:
            return limb.base;
        case Binding::Derived:
            return limb.sesamoid;
        case Binding::Upper:
            return limb.upperBone;
        case Binding::Middle:
        case Binding::End:
        case Binding::Digit: {
            const auto station =
                static_cast<Station>(kMiddle + static_cast<int>(segment.binding) - static_cast<int>(Binding::Middle));
            return limb.joints.exists() ? limb.joints.carrierOf(figure.character.skeleton, station) : -1;
        }
    }
    return -1;
}

std::vector<bool> heldJoints(const Figure& figure) {
    const Skeleton& skeleton = figure.character.skeleton;
    std::vector<bool> isHeld(skeleton.size());
    for (const Segment& segment : figure.species->segments) {
        for (const Side side : kSides) {
            const int root = deformJointOf(figure, segment, side);
            // A joint that stands in for one that the rig skips carries the flesh above that too.
            const bool isSkipped = segment.limb && segment.binding == Binding::End &&
                                   limbJoints(figure, *segment.limb, side).joints.skipped == kEnd;
            if (!segment.isHeld || root < 0 || isSkipped) continue;
            for (int j = 0; j < count(skeleton); ++j)
                if (isWithin(skeleton, j, figure.deformJoints.jointOf(root))) isHeld[j] = true;
        }
    }
    return isHeld;
}

}  // namespace sinew
