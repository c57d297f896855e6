#include "app/ui/window/muscle_regions.hpp"

namespace sinew {
namespace {

enum MuscleRegion {
    kNeckRegion,
    kChestRegion,
    kBackRegion,
    kUpperArmRegion,
    kForearmRegion,
    kThighRegion,
    kCalfRegion,
    kShinRegion,
    kBodyRegion
};

int trunkRegionOf(const Figure& figure, const Vec3& belly) {
    const Tetrapod& parts = figure.tetrapod;
    if (!parts.isComplete()) return kBodyRegion;
    const Skeleton& skeleton = figure.character.skeleton;
    const Vec3 hips = midpoint(skeleton, parts.legs, &Limb::upper);
    const Vec3 shoulders = midpoint(skeleton, parts.arms, &Limb::upper);
    const Vec3 along = (shoulders - hips).normalized();
    if ((belly - shoulders).dot(along) > 0.06 * figure.size) return kNeckRegion;
    const Vec3 left = figure.jointPosition(parts.legs[kLeft].upper) - hips;
    return (belly - hips).dot(left.cross(along)) > 0 ? kChestRegion : kBackRegion;
}

}  // namespace

int regionOf(const Body& body, const Muscle& muscle) {
    const Figure& figure = body.figure;
    const Strand& strand = muscle.strands[muscle.strands.size() / 2];
    const Vec3& belly = strand.rest[muscle.rows() / 2].position;
    const int joint = figure.deformJoints.jointOf(strand.weights[muscle.rows() / 2][0].joint);
    for (const Side side : kSides) {
        const Limb& arm = figure.tetrapod.arms[side];
        const DeformJoints::LimbJoints& leg = figure.deformJoints.limb(LimbType::Leg, side);
        const auto isBelow = [&](int top) { return top >= 0 && isWithin(figure.character.skeleton, joint, top); };
        if (isBelow(arm.upper)) return isBelow(arm.middle) ? kForearmRegion : kUpperArmRegion;
        if (!isBelow(leg.joints.upper)) continue;
        if (!isBelow(leg.joints.middle)) return kThighRegion;
        return (belly - figure.jointPosition(leg.joints.middle)).dot(leg.frames.lower * Vec3::UnitY()) >
                       0.015 * figure.size
                   ? kCalfRegion
                   : kShinRegion;
    }
    return trunkRegionOf(figure, belly);
}

}  // namespace sinew
