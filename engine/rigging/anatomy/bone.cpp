#include "engine/rigging/anatomy/bone.hpp"

#include "engine/content/species.hpp"

namespace sinew {

Rigid Bone::placement(const Pose& deformJoints, const DualQuaternions& blender) const {
    Rigid carried = blender.blend(influences);
    if (!aim) return carried;
    const Vec3 pivot = carried * aim->pivot;
    const Vec3 aimed = across(deformJoints[aim->deformJoint] * aim->end - pivot, carried.rotation * aim->hinge);
    return Rigid::about(pivot, rotationBetween(carried * aim->end - pivot, aimed)) * carried;
}

void bindToLimb(const Figure& figure, Bone& bone) {
    const int deformJoint = bone.influences[0].joint;
    const int joint = figure.deformJoints.jointOf(deformJoint);
    for (const LimbType type : {LimbType::Arm, LimbType::Leg}) {
        for (const Side side : kSides) {
            const DeformJoints::LimbJoints& limb = figure.deformJoints.limb(type, side);
            if (!limb.joints.exists() || limb.chain->buried || deformJoint == limb.sesamoid ||
                (joint != limb.joints.upper && joint != limb.joints.middle))
                continue;
            bone.influences = {{joint, 1}};
            if (joint == limb.joints.upper) return;
            bone.influences = {{limb.lowerStart, 0.5F}, {limb.lowerEnd, 0.5F}};
            const bool crosses = std::holds_alternative<HandShape>(limb.chain->end);
            if (!crosses || bone.core.empty()) return;
            std::array<Vec3, 2> ends{bone.core.front().centre.cast<double>(), bone.core.back().centre.cast<double>()};
            const Vec3& wrist = figure.jointPosition(limb.joints.end);
            if ((ends[0] - wrist).norm() < (ends[1] - wrist).norm()) std::swap(ends[0], ends[1]);
            const bool isRadius = (ends[1] - wrist).dot(limb.frames.end * Vec3::UnitY()) > 0;  // on the thumb's side
            bone.influences = {{isRadius ? limb.lowerEnd : limb.lowerStart, 1}};
            bone.aim =
                isRadius ? Bone::Aim{ends[1], ends[0], limb.lowerStart} : Bone::Aim{ends[0], ends[1], limb.lowerEnd};
        }
    }
}

}  // namespace sinew
