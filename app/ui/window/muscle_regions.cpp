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

/// Regions lie a centimetre or two apart, which is less than rigs differ in where they put their joints. So a species'
/// own muscle goes by its main action, where that settles it.
std::optional<int> regionByAction(std::string_view synergy, bool isOnLimb) {
    const auto isAny = [&](std::initializer_list<std::string_view> actions) {
        return std::ranges::any_of(actions, [&](std::string_view action) { return synergy.starts_with(action); });
    };
    if (isAny({"ankle_plantarflexion", "foot_inversion", "toe_flexion", "hock_extension", "hind_digit_flexion"}))
        return kCalfRegion;
    if (isAny({"ankle_dorsiflexion", "foot_eversion", "toe_extension", "hock_flexion"})) return kShinRegion;
    if (isAny({"neck_", "jaw_"})) return kNeckRegion;
    if (isAny({"spine_extension", "scapula_elevation", "scapula_retraction", "scapula_depression"})) return kBackRegion;
    if (isAny({"spine_flexion", "spine_turn", "scapula_protraction", "pelvic_floor_"}) ||
        (!isOnLimb && isAny({"hip_flexion"})))
        return kChestRegion;
    return std::nullopt;
}

/// Whether it lies behind the shank's bones, which are about a third of the way back through its flesh.
bool isBehindShank(const Figure& figure, const Vec3& belly, const Vec3& back) {
    const auto depthAlong = [&](const Vec3& direction) {
        const auto hit = figure.skin.cast(belly.cast<float>(), direction.cast<float>());
        return hit ? hit->distance : 0;
    };
    return depthAlong(back) < 2 * depthAlong(-back);
}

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

int regionByPlace(const Figure& figure, const Muscle& muscle) {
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
        return isBehindShank(figure, belly, leg.frames.lower * Vec3::UnitY()) ? kCalfRegion : kShinRegion;
    }
    return trunkRegionOf(figure, belly);
}

}  // namespace

int regionOf(const Body& body, int number) {
    const int place = regionByPlace(body.figure, body.anatomy.muscles[number]);
    return regionByAction(body.anatomy.layouts[number].synergy, place > kBackRegion).value_or(place);
}

}  // namespace sinew
