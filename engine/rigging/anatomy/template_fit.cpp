#include "engine/rigging/anatomy/template_fit.hpp"

#include "engine/rigging/skinning/skinning.hpp"

namespace sinew {
namespace {

/// The bounds, in the plane's Y and Z, of the skin around the plane's origin. Rays that escape into another part of
/// the body, such as from an arm into the trunk, are left out.
std::optional<Eigen::AlignedBox2d> skinAround(const TriangleTree& skin, const Rigid& plane, const Vec2& expected) {
    constexpr int kRays = 24;
    constexpr double kFarthestOverMedian = 1.4;
    std::vector<std::pair<double, Vec2>> hits;
    for (int ray = 0; ray < kRays; ++ray) {
        const Vec2 reach =
            expected.cwiseProduct(Vec2(std::cos(2 * kPi * ray / kRays), std::sin(2 * kPi * ray / kRays)));
        const Vec3f direction = (plane.rotation * Vec3(0, reach.x(), reach.y())).normalized().cast<float>();
        const std::optional<SurfaceHit> hit = skin.cast(plane.translation.cast<float>(), direction);
        if (hit && hit->normal.dot(direction) > 0)
            hits.emplace_back(hit->distance / reach.norm(), reach.normalized() * hit->distance);
    }
    if (count(hits) < kRays / 2) return std::nullopt;
    std::ranges::sort(hits, {}, &std::pair<double, Vec2>::first);
    Eigen::AlignedBox2d bounds;
    for (const auto& [ratio, point] : hits)
        if (ratio <= kFarthestOverMedian * hits[hits.size() / 2].first) bounds.extend(point);
    return bounds;
}

}  // namespace

TemplateFit::Row TemplateFit::Region::rowAt(double x) const {
    int i = 0;
    while (i + 2 < count(rows) && x > rows[i + 1].from) ++i;
    const Row& a = rows[i];
    const Row& b = rows[i + 1];
    const double beyond = (x - a.from) / (b.from - a.from);
    const double t = std::clamp(beyond, 0.0, 1.0);
    return {x, mix(a.to, b.to, beyond), mix(a.fromCentre, b.fromCentre, t), mix(a.toCentre, b.toCentre, t),
            mix(a.ratios, b.ratios, t)};
}

Quat TemplateFit::Region::twistAt(double x) const {
    return fromRotationVector(Vec3::UnitX() * twist * std::clamp(x / rows.back().from, 0.0, 1.0));
}

Vec3 TemplateFit::Region::place(const Vec3& point) const {
    const Vec3 local = from.inverse() * point;
    const Row row = rowAt(local.x());
    const Vec2 section = row.toCentre + (local.tail<2>() - row.fromCentre).cwiseProduct(row.ratios);
    return to * (twistAt(local.x()) * Vec3(row.to, section.x(), section.y()));
}

TemplateFit::TemplateFit(const Figure& figure, Side side)
    : figure_(figure), side_(side), templateJoints_(figure.character.skeleton.size(), Vec3::Zero()) {
    const Humanoid& humanoid = figure.humanoid;
    const Skeleton& skeleton = figure.character.skeleton;
    const Vec3 shoulder = templateJoint("shoulder");
    scale_ = humanoid.isComplete() ? humanoid.up(skeleton).norm() / (shoulder - templateJoint("ankle")).y()
                                   : humanoid.arms[side].length(skeleton) / (shoulder - templateJoint("wrist")).norm();
    fitLimb(LimbType::Arm);
    if (humanoid.isComplete()) {
        fitLimb(LimbType::Leg);
        fitTrunk();
        return;
    }
    const Row same{0, 0, Vec2::Zero(), Vec2::Zero(), Vec2::Constant(scale_)};
    regions_[kTrunk] = {{Quat::Identity(), shoulder},
                        {Quat::Identity(), figure.jointPosition(humanoid.arms[side].upper)},
                        {same, same}};
    regions_[kTrunk].rows[1].from = 1;
    regions_[kTrunk].rows[1].to = scale_;
}

TemplateFit::Row TemplateFit::measure(const Region& region, const SkinSection& section, double from, double to,
                                      const Vec2& start) const {
    const Vec2 halves(section.halfDepth, section.halfWidth);
    const Vec2 fromCentre = (region.from.inverse() * mirrored(section.centre)).tail<2>();
    Row row{from, to, fromCentre, start, Vec2::Constant(scale_)};
    const Rigid frame = region.to * Rigid{fromRotationVector(Vec3::UnitX() * region.twist * section.along)};
    for (int pass = 0; pass < 2; ++pass) {
        const Rigid plane = frame * Rigid{Quat::Identity(), Vec3(to, row.toCentre.x(), row.toCentre.y())};
        const auto bounds = skinAround(figure_.skin, plane, halves.cwiseProduct(row.ratios));
        if (!bounds) break;
        row.toCentre += bounds->center();
        row.ratios = (bounds->sizes() / 2).cwiseQuotient(halves).cwiseMax(0.3 * scale_).cwiseMin(3 * scale_);
    }
    return row;
}

void TemplateFit::fitLimbBone(Region& region, const char* name, double fromLength, double toLength) const {
    for (const SkinSection& section : anatomyTemplate().skin.at(name))
        region.rows.push_back(
            measure(region, section, section.along * fromLength, section.along * toLength, Vec2::Zero()));
    // At a shoulder or hip the skin is the trunk's, so the joint itself is the guide there.
    if (region.rows.front().from > 0)
        region.rows.insert(region.rows.begin(), {0, 0, Vec2::Zero(), Vec2::Zero(), region.rows.front().ratios});
}

void TemplateFit::fitLimb(LimbType type) {
    const bool isArm = type == LimbType::Arm;
    const DeformJoints::LimbJoints& limb = figure_.deformJoints.limb(type, side_);
    const std::array names =
        isArm ? std::array{"shoulder", "elbow", "wrist", "knuckle"} : std::array{"hip", "knee", "ankle", "toe_tip"};
    const std::array joints{limb.joints.upper, limb.joints.middle, limb.joints.end};
    const std::array frames{limb.frames.upper, limb.frames.lower, limb.frames.end};
    Region* regions = &regions_[isArm ? kUpperArm : kThigh];
    for (int i = 0; i < 3; ++i) {
        const Vec3 start = templateJoints_[joints[i]] = templateJoint(names[i]);
        const Vec3 bone = templateJoint(names[i + 1]) - start;
        Quat frame = boneFrame(bone, usualHinge(type, bone, Quat::Identity()));
        if (i == 2)
            frame = isArm ? frameFrom(bone, mirrored(Vec3::UnitX()))
                          : frameFrom(Vec3::UnitY(), templateJoint("ball") - start);
        regions[i].from = {frame, start};
        regions[i].to = {frames[i], figure_.jointPosition(joints[i])};
    }
    if (isArm) {  // the template's palm faces forward; the figure's forearm is turned to wherever its palm faces
        const Quat fromHand = regions[1].from.rotation.conjugate() * regions[2].from.rotation;
        const Quat toHand = regions[1].to.rotation.conjugate() * regions[2].to.rotation;
        const double neutral = -twistAngle(fromHand, Vec3::UnitX());
        regions[1].twist = neutral + twistAngle(toHand, Vec3::UnitX());
    }
    for (int i = 0; i < 2; ++i)
        fitLimbBone(regions[i], (isArm ? std::array{"upper_arm", "forearm"} : std::array{"thigh", "shank"})[i],
                    (regions[i + 1].from.translation - regions[i].from.translation).norm(),
                    (regions[i + 1].to.translation - regions[i].to.translation).norm());

    if (!isArm) {  // rigs set their hips at all widths, so the trochanter takes whatever room is left
        const Vec3f outward =
            (regions[0].to.rotation * regions[0].from.rotation.conjugate() * mirrored(Vec3::UnitX())).cast<float>();
        const double usual = anatomyTemplate().skin.at("trunk").front().halfWidth - std::abs(templateJoint("hip").x());
        if (const auto hit = figure_.skin.cast(regions[0].to.translation.cast<float>(), outward))
            regions[0].rows[0].ratios.y() =
                std::clamp(0.9 * hit->distance / usual, 0.3 * scale_, regions[0].rows[0].ratios.y() + 0.3 * scale_);
    }

    // A hand is scaled as its wrist is, and a foot by its height and length.
    Vec3 ratios = Vec3::Constant(regions[1].rows.back().ratios.mean());
    if (!isArm) {
        Box3 foot;
        for (int p = 0; p < figure_.character.weights.size(); ++p)
            if (isWithin(figure_.character.skeleton, figure_.deformJoints.jointOf(figure_.weights[p][0].joint),
                         limb.joints.end))
                foot.extend(regions[2].to.inverse() * figure_.character.surface.points[p].cast<double>());
        const double toeTip = (regions[2].from.inverse() * templateJoint("toe_tip")).y();
        if (!foot.isEmpty())
            ratios = Vec3(-foot.min().x() / templateJoint("ankle").y(), 0.93 * foot.max().y() / toeTip, scale_)
                         .cwiseMax(0.3 * scale_);
    }
    regions[2].rows = {{0, 0, Vec2::Zero(), Vec2::Zero(), ratios.tail<2>()},
                       {1, ratios.x(), Vec2::Zero(), Vec2::Zero(), ratios.tail<2>()}};
}

void TemplateFit::fitTrunk() {
    const Skeleton& skeleton = figure_.character.skeleton;
    const Humanoid& humanoid = figure_.humanoid;
    const Vec3 pelvis = midpoint(skeleton, humanoid.legs, &Limb::upper);
    const Vec3 shoulders = midpoint(skeleton, humanoid.arms, &Limb::upper);
    Region& trunk = regions_[kTrunk];
    trunk.from = {frameFrom(Vec3::UnitY(), Vec3::UnitZ())};  // up, forward, left
    trunk.to = {bodyFrame(skeleton, humanoid) * trunk.from.rotation, {pelvis.x(), 0, pelvis.z()}};

    double top = shoulders.y() + 0.1 * scale_;
    for (const Vec3f& point : figure_.character.surface.points)
        if (across(point.cast<double>() - shoulders, Vec3::UnitY()).norm() < 0.12 * scale_)
            top = std::max<double>(top, point.y());
    const double hipY = templateJoint("hip").y();
    const double shoulderY = templateJoint("shoulder").y();
    const auto heightOf = [&](double y) {
        if (y <= shoulderY) return mix(pelvis.y(), shoulders.y(), (y - hipY) / (shoulderY - hipY));
        return mix(shoulders.y(), top, (y - shoulderY) / (templateJoint("head_top").y() - shoulderY));
    };
    const double shoulderRatio = (figure_.jointPosition(humanoid.arms[kLeft].upper) - shoulders).norm() /
                                 std::abs(templateJoint("shoulder").x());
    for (const std::string name : {"trunk", "shoulders", "neck", "head"}) {
        for (const SkinSection& section : anatomyTemplate().skin.at(name)) {
            Vec2 start = trunk.rows.empty() ? Vec2::Zero() : trunk.rows.back().toCentre;
            if (name == "neck" && !humanoid.neck.empty())
                start = (trunk.to.inverse() * figure_.jointPosition(humanoid.neck.back())).tail<2>();
            Row row = measure(trunk, section, section.along, heightOf(section.along), start);
            row.toCentre.y() = 0;
            if (name == "shoulders") row.ratios.y() = shoulderRatio;  // these cuts run through the arms
            trunk.rows.push_back(row);
        }
    }
    for (const RegionName limb : {kUpperArm, kThigh}) {
        const Vec3& joint = regions_[limb].from.translation;
        jointPulls_.emplace_back(joint, regions_[limb].to.translation - trunk.place(joint));
    }
}

TemplateFit::RegionName TemplateFit::regionOf(Segment segment) {
    switch (segment) {
        case Segment::Humerus:
            return kUpperArm;
        case Segment::Ulna:
        case Segment::Radius:
            return kForearm;
        case Segment::Hand:
            return kHand;
        case Segment::Femur:
            return kThigh;
        case Segment::Patella:
        case Segment::Tibia:
            return kShank;
        case Segment::Foot:
        case Segment::Toes:
            return kFoot;
        default:
            return kTrunk;
    }
}

bool TemplateFit::has(Segment segment) const {
    return figure_.humanoid.isComplete() || (segment >= Segment::Clavicle && segment <= Segment::Hand);
}

Vec3 TemplateFit::place(const Vec3& point, Segment segment) const {
    constexpr double kPullRadius = 0.09;  // [m]
    Vec3 placed = regions_[regionOf(segment)].place(point);
    if (regionOf(segment) == kTrunk)
        for (const auto& [joint, pull] : jointPulls_)
            placed += pull * smoothstep(kPullRadius, 0.02, (point - joint).norm());
    return placed;
}

Quat TemplateFit::turn(const Vec3& point, Segment segment) const {
    const Region& region = regions_[regionOf(segment)];
    return region.to.rotation * region.twistAt((region.from.inverse() * point).x()) * region.from.rotation.conjugate();
}

std::vector<Influence> TemplateFit::influences(const Vec3& placed, Segment segment) const {
    const Humanoid& humanoid = figure_.humanoid;
    const DeformJoints::LimbJoints& limb = figure_.deformJoints.limb(
        isOnLeg(segment) || segment == Segment::Pelvis ? LimbType::Leg : LimbType::Arm, side_);
    const auto on = [&](int deformJoint) {
        return figure_.deformJoints.spreadTwist(placed, std::array{Influence{deformJoint, 1}});
    };
    switch (segment) {
        case Segment::Pelvis:
            return on(
                commonAncestor(figure_.character.skeleton, humanoid.legs[kLeft].upper, humanoid.legs[kRight].upper));
        case Segment::Lumbar:
        case Segment::Thorax:
        case Segment::Chest:
            return influencesByHeight(figure_.character.skeleton, humanoid.hips, humanoid.spine, placed.y(),
                                      0.07 * scale_);
        case Segment::Neck:
            return influencesByHeight(figure_.character.skeleton, humanoid.chest, humanoid.neck, placed.y(),
                                      0.07 * scale_);
        case Segment::Head:
            return on(humanoid.head >= 0 ? humanoid.head : humanoid.chest);
        case Segment::Clavicle:
            return on(limb.base);
        case Segment::Scapula:
        case Segment::Patella:
            return on(limb.sesamoid);
        case Segment::Humerus:
        case Segment::Femur:
            return on(limb.joints.upper);
        case Segment::Ulna:
        case Segment::Radius:
        case Segment::Tibia:
            return on(limb.joints.middle);
        case Segment::Toes:
            return on(limb.joints.digit >= 0 ? limb.joints.digit : limb.joints.end);
        default:
            return on(limb.joints.end);
    }
}

}  // namespace sinew
