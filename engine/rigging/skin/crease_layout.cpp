#include "engine/rigging/skin/crease_layout.hpp"

#include "engine/content/joint_segments.hpp"

namespace sinew {

namespace {

/// The skin within `radius` of the joint and beyond `from` along `toward`, or all round if that is zero.
struct Sector {
    Vec3 toward;
    double from;
    double radius;
    double onset = 0;
};

/// A hair's gap, which closes towards the root of the fold, keeps the flattened points in their order.
float gapAt(const Figure& figure, double restHeight) {
    return static_cast<float>(std::clamp(0.05 * restHeight, 0.0, 0.002 * figure.size));
}

/// X lies along `across`, where the sheet is narrow.
Quat frameOnPlane(const Vec3& normal, const Vec3& along) {
    const Vec3 x = across(along, normal).squaredNorm() > 1e-6 ? across(along, normal) : normal.unitOrthogonal();
    return frameFrom(x, normal.cross(x));
}

/// Between the buttocks and in the crotch, where the skin of one bone faces itself across the midline.
Crease cleftOf(const Figure& figure, const SkinRig& rig) {
    const Humanoid& humanoid = figure.humanoid;
    const Vec3 centre = midpoint(figure.character.skeleton, humanoid.legs, &Limb::upper);
    const Vec3 left = (figure.jointPosition(humanoid.legs[kLeft].upper) - centre).normalized();
    Crease cleft{
        humanoid.hips, humanoid.hips, {frameOnPlane(left, Vec3::UnitY()), centre}, left, Vec3::Zero(), 0, false, {}};
    for (int i = 0; i < rig.cloth.freeCount; ++i) {
        const Vec3 offset = rig.rest.points[i].cast<double>() - centre;
        const double height = offset.dot(left);
        const bool isNear = std::abs(height) < 0.03 * figure.size && offset.norm() < 0.2 * figure.size;
        if (!isNear || limbBoneOf(figure, figure.weights[rig.points[i]][0].joint) >= 0) continue;
        if (std::abs(height) > 1e-5)
            cleft.members.push_back({i, height > 0 ? 1.0F : -1.0F, gapAt(figure, std::abs(height))});
    }
    return cleft;
}

/// Each point of the sector, with the share of its weight that `above` carries.
std::vector<std::pair<int, float>> sharesIn(const Figure& figure, const SkinRig& rig, int below, int above,
                                            const Sector& sector) {
    const Skeleton& skeleton = figure.character.skeleton;
    const Vec3& joint = figure.jointPosition(above);
    const bool isOfTrunk = figure.humanoid.isComplete() && limbBoneOf(figure, below) < 0;
    const Vec3 outward = isOfTrunk
                             ? across(joint - midpoint(skeleton, figure.humanoid.legs, &Limb::upper), Vec3::UnitY())
                             : Vec3::Zero();
    std::vector<std::pair<int, float>> shares;
    for (int i = 0; i < rig.cloth.freeCount; ++i) {
        const Vec3 offset = rig.rest.points[i].cast<double>() - joint;
        const int part = limbBoneOf(figure, figure.weights[rig.points[i]][0].joint);
        const bool isPastMidline = (offset + outward).dot(outward) < 0;
        if (offset.norm() > sector.radius || offset.dot(sector.toward) < sector.from || isPastMidline ||
            (part != above && part != limbBoneOf(figure, below)))
            continue;
        float& share = shares.emplace_back(i, 0.0F).second;
        for (const Influence& influence : figure.character.weights[rig.points[i]])
            share += isWithin(skeleton, influence.joint, above) ? influence.weight : 0;
    }
    return shares;
}

/// The plane (normal, offset) that best parts the two sides at rest, by logistic regression on their shares.
Eigen::Vector4d restPlane(const SkinRig& rig, std::span<const std::pair<int, float>> shares, const Vec3& joint,
                          double radius) {
    constexpr int kIterations = 20;
    Eigen::Vector4d plane = Eigen::Vector4d::Zero();
    const double softness = 1e-5 * radius * radius;
    for (int iteration = 0; iteration < kIterations; ++iteration) {
        Eigen::Matrix4d curvature = softness * Eigen::Matrix4d::Identity();
        Eigen::Vector4d descent = -softness * plane;
        for (const auto& [i, share] : shares) {
            const Eigen::Vector4d lever = ((rig.rest.points[i].cast<double>() - joint) / radius).homogeneous();
            const double guess = 1 / (1 + std::exp(-plane.dot(lever)));
            curvature += rig.cloth.area(i) * guess * (1 - guess) * lever * lever.transpose();
            descent += rig.cloth.area(i) * (share - guess) * lever;
        }
        plane += curvature.inverse() * descent;
    }
    plane.w() *= radius;
    return plane / plane.head<3>().norm();
}

void addCrease(const Figure& figure, const SkinRig& rig, int below, int above, const Sector& sector,
               std::vector<Crease>& creases) {
    const Skeleton& skeleton = figure.character.skeleton;
    const auto shares = sharesIn(figure, rig, below, above, sector);
    const auto aboveCount = std::ranges::count_if(shares, [](const auto& member) { return member.second > 0.5F; });
    if (aboveCount == 0 || aboveCount == count(shares)) return;
    const Vec3& joint = figure.jointPosition(above);
    const Eigen::Vector4d plane = restPlane(rig, shares, joint, sector.radius);
    if (!plane.allFinite()) return;
    const Vec3 normal = plane.head<3>();
    const Vec3 bone = JointSegments(skeleton).ends(above).back() - joint;
    const Vec3 axis = bone.isZero() ? normal : bone.normalized();
    const Vec3 hinge = isWithin(skeleton, above, below) ? axis.cross(sector.toward).normalized() : Vec3::Zero();
    Crease crease{below,
                  above,
                  {frameOnPlane(normal, hinge), joint - plane.w() * normal},
                  axis,
                  hinge,
                  sector.onset,
                  !isWithin(skeleton, above, below),
                  {}};
    // A crease with no hinge acts at rest too, so it leaves out a point that its plane would push.
    for (const auto& [i, share] : shares) {
        const double height = normal.dot(rig.rest.points[i].cast<double>() - crease.frame.translation);
        if (!hinge.isZero())
            crease.members.push_back({i, share > 0.5F ? 1.0F : -1.0F, gapAt(figure, std::abs(height))});
        else if ((height > 0) == (share > 0.5F) || std::abs(share - 0.5F) < 0.35F)
            crease.members.push_back({i, height > 0 ? 1.0F : -1.0F, gapAt(figure, std::abs(height))});
    }
    creases.push_back(crease);
}

}  // namespace

std::vector<Crease> findCreases(const Figure& figure, const SkinRig& rig) {
    std::vector<Crease> creases;
    const auto add = [&](int below, int above, const Sector& sector) {
        addCrease(figure, rig, below, above, sector, creases);
    };
    const Humanoid& humanoid = figure.humanoid;
    const Skeleton& skeleton = figure.character.skeleton;
    const auto lengthTo = [&](int from, int to) {
        return (figure.jointPosition(to) - figure.jointPosition(from)).norm();
    };
    for (int j = 0; j < count(skeleton) && !humanoid.hasArm(); ++j)
        if (const int parent = skeleton[j].parent; parent >= 0)
            add(parent, j, {Vec3::Zero(), -1, 0.8 * lengthTo(parent, j)});
    const Quat facing = humanoid.isComplete() ? bodyFrame(skeleton, humanoid) : Quat::Identity();
    for (const Side side : kSides) {
        for (const LimbType type : {LimbType::Arm, LimbType::Leg}) {
            const DeformJoints::LimbJoints& limb = figure.deformJoints.limb(type, side);
            if (!limb.joints.exists()) continue;
            const int upper = limb.joints.upper;
            const double length = lengthTo(upper, limb.joints.middle);
            add(upper, limb.joints.middle, {limb.frames.upper * Vec3::UnitY(), -0.1 * length, 0.85 * length});
            if (!humanoid.isComplete()) continue;
            if (type == LimbType::Leg) {
                add(limb.base, upper, {facing * Vec3::UnitZ(), -0.1 * length, 0.65 * length});
                continue;
            }
            add(humanoid.chest, upper, {facing * -Vec3::UnitY(), 0.2 * length, length});
            add(limb.base, upper, {facing * Vec3::UnitY(), -0.05 * length, 0.55 * length});
            add(humanoid.chest, upper, {facing * Vec3::UnitZ(), 0.1 * length, 0.7 * length, 0.4});
        }
    }
    if (const Limb& leg = humanoid.legs[kLeft]; humanoid.isComplete()) {
        const double length = lengthTo(leg.upper, leg.middle);
        add(humanoid.legs[kRight].upper, leg.upper, {facing * -Vec3::UnitY(), 0.28 * length, 0.7 * length});
        creases.push_back(cleftOf(figure, rig));
    }
    return creases;
}

}  // namespace sinew
