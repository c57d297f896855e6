#include "engine/rigging/anatomy/upright_fit.hpp"

#include "engine/rigging/skinning/skinning.hpp"

namespace sinew {
namespace {

// A girth is a cut's width over the template's, at the figure's scale.
constexpr double kLeastGirth = 0.3;
constexpr double kMostGirth = 3;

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

UprightFit::Cut UprightFit::Region::cutAt(double x) const {
    int i = 0;
    while (i + 2 < count(cuts) && x > cuts[i + 1].from) ++i;
    const Cut& a = cuts[i];
    const Cut& b = cuts[i + 1];
    const double beyond = (x - a.from) / (b.from - a.from);
    const double t = std::clamp(beyond, 0.0, 1.0);
    return {x, mix(a.to, b.to, beyond), mix(a.fromCentre, b.fromCentre, t), mix(a.toCentre, b.toCentre, t),
            mix(a.ratios, b.ratios, t)};
}

Quat UprightFit::Region::twistAt(double x) const {
    return fromRotationVector(Vec3::UnitX() * twist * std::clamp(x / cuts.back().from, 0.0, 1.0));
}

Vec3 UprightFit::Region::place(const Vec3& point) const {
    const Vec3 local = from.inverse() * point;
    const Cut cut = cutAt(local.x());
    const Vec2 section = cut.toCentre + (local.tail<2>() - cut.fromCentre).cwiseProduct(cut.ratios);
    return to * (twistAt(local.x()) * Vec3(cut.to, section.x(), section.y()));
}

UprightFit::UprightFit(const Figure& figure, Side side, Girth girth) : TemplateFit(figure, side, girth) {
    templateJoints_.assign(figure.character.skeleton.size(), Vec3::Zero());
    const Tetrapod& humanoid = figure.tetrapod;
    const Skeleton& skeleton = figure.character.skeleton;
    if (humanoid.isComplete()) {
        const auto& [low, high] = species().sizeLandmarks;
        scale_ = humanoid.up(skeleton).norm() / (landmark(high) - landmark(low)).y();
        fitTrunk();
        for (const LimbPair pair : {kForelimbs, kHindLimbs}) {
            fitLimb(pair);
            const Vec3& joint = limbs_[pair][0].from.translation;
            jointPulls_.emplace_back(joint, limbs_[pair][0].to.translation - trunk_.place(joint));
        }
        return;
    }
    const LimbChain& arm = species().limbs[kForelimbs];
    const Vec3 shoulder = landmark(arm.landmarks[0]);
    scale_ = humanoid.arms[side].length(skeleton) / (shoulder - landmark(arm.landmarks[2])).norm();
    fitLimb(kForelimbs);
    const Vec2 ratios = Vec2::Constant(scale_);
    trunk_ = {{Quat::Identity(), shoulder},
              {Quat::Identity(), figure.jointPosition(humanoid.arms[side].upper)},
              {{0, 0, Vec2::Zero(), Vec2::Zero(), ratios}, {1, scale_, Vec2::Zero(), Vec2::Zero(), ratios}}};
}

UprightFit::Cut UprightFit::measure(const Region& region, const SkinSection& section, double from, double to,
                                    const Vec2& start) const {
    const Vec2 halves(section.halfDepth, section.halfWidth);
    const Vec2 fromCentre = (region.from.inverse() * mirrored(section.centre)).tail<2>();
    if (girth_ == Girth::Slim)
        return {from, to, fromCentre, kSlimGirth * scale_ * fromCentre, Vec2::Constant(kSlimGirth * scale_)};
    Cut cut{from, to, fromCentre, start, Vec2::Constant(scale_)};
    const Rigid frame = region.to * Rigid{fromRotationVector(Vec3::UnitX() * region.twist * section.along)};
    for (int pass = 0; pass < 2; ++pass) {
        const Rigid plane = frame * Rigid{Quat::Identity(), Vec3(to, cut.toCentre.x(), cut.toCentre.y())};
        const auto bounds = skinAround(figure_.skin, plane, halves.cwiseProduct(cut.ratios));
        if (!bounds) break;
        cut.toCentre += bounds->center();
        cut.ratios =
            (bounds->sizes() / 2).cwiseQuotient(halves).cwiseMax(kLeastGirth * scale_).cwiseMin(kMostGirth * scale_);
    }
    return cut;
}

void UprightFit::fitLimbBone(Region& region, const std::string& name, double fromLength, double toLength) const {
    for (int i = 0; const SkinSection& section : species().skin.at(name)) {
        region.cuts.push_back(
            measure(region, section, section.along * fromLength, section.along * toLength, Vec2::Zero()));
        removeFat(name, i++, false, region.cuts.back());
    }
    // A limb tapers from its widest cut much as the template's does. What is far stouter there is a cuff or a boot.
    constexpr double kMostFlare = 1.15;
    const std::vector<SkinSection>& sections = species().skin.at(name);
    const auto widest =
        region.cuts.begin() + (std::ranges::max_element(sections, {}, &SkinSection::halfWidth) - sections.begin());
    for (auto cut = widest + 1; cut != region.cuts.end(); ++cut)
        cut->ratios = cut->ratios.cwiseMin(kMostFlare * widest->ratios.maxCoeff());
    // At a shoulder or hip the skin is the trunk's, so the joint itself is the guide there.
    if (region.cuts.front().from > 0)
        region.cuts.insert(region.cuts.begin(), {0, 0, Vec2::Zero(), Vec2::Zero(), region.cuts.front().ratios});
}

/// Rigs set their hips at all widths, so the trochanter takes whatever room is left.
void UprightFit::fitRootWidth(const LimbChain& chain, Region& upper) const {
    constexpr double kShareOfRoom = 0.9;
    constexpr double kMostWidening = 0.3;  // a girth, as kLeastGirth is
    const Vec3f outward = (upper.to.rotation * upper.from.rotation.conjugate() * mirrored(Vec3::UnitX())).cast<float>();
    const double usual =
        species().skin.at(chain.rootWidthFrom).front().halfWidth - std::abs(landmark(chain.landmarks[0]).x());
    double& ratio = upper.cuts[0].ratios.y();
    if (const auto hit = figure_.skin.cast(upper.to.translation.cast<float>(), outward))
        ratio = std::clamp(kShareOfRoom * (hit->distance - excessFat() / 2) / usual, kLeastGirth * scale_,
                           ratio + kMostWidening * scale_);
}

/// Of a foot's height, length and width.
Vec3 UprightFit::footRatios(LimbPair pair, const FootShape& shape) const {
    const LimbChain& chain = species().limbs[pair];
    const Region& region = limbs_[pair][2];
    const int ankle = limbJoints(figure_, pair, side_).joints.end;
    Box3 foot;
    for (int p = 0; p < figure_.character.weights.size(); ++p)
        if (figure_.isSkin[p] &&
            isWithin(figure_.character.skeleton, figure_.deformJoints.jointOf(figure_.weights[p][0].joint), ankle))
            foot.extend(region.to.inverse() * figure_.character.surface.points[p].cast<double>());
    if (foot.isEmpty() || girth_ == Girth::Slim) return Vec3::Constant(limbs_[pair][1].cuts.back().ratios.mean());
    const double toeTip = (region.from.inverse() * landmark(chain.landmarks[3])).y();
    return Vec3(-foot.min().x() / landmark(chain.landmarks[2]).y(), shape.lengthShare * foot.max().y() / toeTip, scale_)
        .cwiseMax(kLeastGirth * scale_);
}

void UprightFit::fitLimb(LimbPair pair) {
    const LimbChain& chain = species().limbs[pair];
    const DeformJoints::LimbJoints& limb = limbJoints(figure_, pair, side_);
    const auto* hand = std::get_if<HandShape>(&chain.end);
    const auto* foot = std::get_if<FootShape>(&chain.end);
    const std::array joints{limb.joints.upper, limb.joints.middle, limb.joints.end};
    const std::array frames{limb.frames.upper, limb.frames.lower, limb.frames.end};
    LimbRegions& regions = limbs_[pair];
    for (int i = 0; i < 3; ++i) {
        const Vec3 start = templateJoints_[joints[i]] = landmark(chain.landmarks[i]);
        const Vec3 bone = landmark(chain.landmarks[i + 1]) - start;
        Quat frame = boneFrame(bone, usualHinge(limb.type, bone, Quat::Identity()));
        if (i == 2 && hand != nullptr) frame = frameFrom(bone, mirrored(hand->thumbSide));
        if (i == 2 && foot != nullptr) frame = frameFrom(Vec3::UnitY(), landmark(foot->ball) - start);
        regions[i].from = {frame, start};
        regions[i].to = {frames[i], figure_.jointPosition(joints[i])};
    }
    if (hand != nullptr) {  // the forearm is turned to wherever the figure's palm faces
        const Quat fromHand = regions[1].from.rotation.conjugate() * regions[2].from.rotation;
        const Quat toHand = regions[1].to.rotation.conjugate() * regions[2].to.rotation;
        regions[1].twist = twistAngle(toHand, Vec3::UnitX()) - twistAngle(fromHand, Vec3::UnitX());
    }
    for (int i = 0; i < 2; ++i)
        fitLimbBone(regions[i], chain.regions[i],
                    (regions[i + 1].from.translation - regions[i].from.translation).norm(),
                    (regions[i + 1].to.translation - regions[i].to.translation).norm());
    if (!chain.rootWidthFrom.empty() && girth_ == Girth::Measured) fitRootWidth(chain, regions[0]);

    // A hand is scaled as its wrist is.
    const Vec3 ratios =
        foot != nullptr ? footRatios(pair, *foot) : Vec3::Constant(regions[1].cuts.back().ratios.mean());
    regions[2].cuts = {{0, 0, Vec2::Zero(), Vec2::Zero(), ratios.tail<2>()},
                       {1, ratios.x(), Vec2::Zero(), Vec2::Zero(), ratios.tail<2>()}};
}

Vec3 UprightFit::crownOver(const Vec3& shoulders) const {
    constexpr double kLowestCrown = 0.1;  // [m] over the shoulders
    constexpr double kHeadRadius = 0.12;  // [m]; raised hands lie farther out
    Vec3 top = shoulders + kLowestCrown * scale_ * Vec3::UnitY();
    const std::vector<Vec3f>& points = figure_.character.surface.points;
    for (int p = 0; p < count(points); ++p)
        if (figure_.isSkin[p] && points[p].y() > top.y() &&
            across(points[p].cast<double>() - shoulders, Vec3::UnitY()).norm() < kHeadRadius * scale_)
            top = points[p].cast<double>();
    if (figure_.tetrapod.head < 0) return top;
    // Hair or a hat may stand over the scalp, which is the first skin above the brain.
    constexpr double kBrain = 0.75;  // of the way from the shoulders to the top
    constexpr double kDome = 0.004;  // [m] that the crown may rise beside that place
    Vec3 brain = figure_.jointPosition(figure_.tetrapod.head);
    brain.y() = std::max(brain.y(), mix(shoulders.y(), top.y(), kBrain));
    const std::optional<SurfaceHit> scalp = figure_.skin.cast(brain.cast<float>(), Vec3f::UnitY());
    if (scalp && scalp->normal.y() > 0) top.y() = std::min(top.y(), scalp->position.y() + kDome * scale_);
    return top;
}

/// Rigs set their shoulders at all depths, so the girdle rises or sinks to lie under the skin as the template's does.
double UprightFit::girdleRise(const Vec3& shoulders) const {
    constexpr double kMostSink = 0.008;  // [m]
    constexpr double kMostRise = 0.015;  // [m]; what lies higher is fat, or clothes
    if (species().shoulderTop.empty()) return 0;
    const Vec3& top = species().landmarks.at(species().shoulderTop);
    const Vec3& shoulder = species().landmarks.at(species().limbs[kForelimbs].landmarks[0]);
    const Vec3 under =
        mix(shoulders, figure_.jointPosition(figure_.tetrapod.arms[kLeft].upper), top.x() / shoulder.x());
    const std::optional<SurfaceHit> hit = figure_.skin.cast(under.cast<float>(), Vec3f::UnitY());
    if (!hit || hit->normal.y() <= 0) return 0;
    return scale_ * std::clamp(hit->distance / scale_ - (top.y() - shoulder.y()), -kMostSink, kMostRise);
}

/// Hair or a hat may be modelled as the head's own surface, but the cheeks are bare.
void UprightFit::narrowToCheeks() {
    constexpr double kMostFlare = 1.05;  // of the cranium over the cheeks, against the template's
    constexpr double kMouth = 0.55;      // of the way out to the cheek; within that, skin may line the mouth
    if (species().cheek.empty() || girth_ == Girth::Slim) return;
    const Vec3& cheek = species().landmarks.at(species().cheek);
    double& ratio = trunk_.cuts.back().ratios.y();
    const Vec3 middle = placeOnHead({0, cheek.y(), cheek.z()});
    double width = 0;
    for (const double way : {-1.0, 1.0}) {
        const Vec3 out = trunk_.to.rotation * Vec3(0, 0, way);
        const double start = kMouth * std::min(ratio, scale_) * cheek.x();
        const auto hit = figure_.skin.cast((middle + start * out).cast<float>(), out.cast<float>());
        if (!hit || hit->normal.cast<double>().dot(out) <= 0) return;
        width += start + hit->distance;
    }
    ratio = std::min(kMostFlare * width / (2 * cheek.x()), ratio);
}

void UprightFit::fitTrunk() {
    const Skeleton& skeleton = figure_.character.skeleton;
    const Tetrapod& humanoid = figure_.tetrapod;
    const Vec3 pelvis = midpoint(skeleton, humanoid.legs, &Limb::upper);
    const Vec3 shoulders = midpoint(skeleton, humanoid.arms, &Limb::upper);
    trunk_.from = {frameFrom(Vec3::UnitY(), Vec3::UnitZ())};  // up, forward, left
    trunk_.to = {bodyFrame(skeleton, humanoid) * trunk_.from.rotation, {pelvis.x(), 0, pelvis.z()}};

    const Vec3 crown = crownOver(shoulders);
    const Vec3 hip = landmark(species().limbs[kHindLimbs].landmarks[0]);
    const Vec3 shoulder = landmark(species().limbs[kForelimbs].landmarks[0]);
    const double rise = girdleRise(shoulders);
    const auto heightOf = [&](double y) {
        constexpr double kGirdleReach = 0.12;  // [m]
        const double lift = rise * smoothstep(kGirdleReach, 0.0, std::abs(y - shoulder.y()));
        if (y <= shoulder.y()) return lift + mix(pelvis.y(), shoulders.y(), (y - hip.y()) / (shoulder.y() - hip.y()));
        return lift +
               mix(shoulders.y(), crown.y(), (y - shoulder.y()) / (landmark(species().crown).y() - shoulder.y()));
    };
    const double shoulderRatio =
        (figure_.jointPosition(humanoid.arms[kLeft].upper) - shoulders).norm() / std::abs(shoulder.x());
    for (const TrunkCuts& run : species().trunk) {
        for (const SkinSection& section : species().skin.at(run.skin)) {
            Vec2 start = trunk_.cuts.empty() ? Vec2::Zero() : trunk_.cuts.back().toCentre;
            if (run.onNeck && !humanoid.neck.empty())
                start = (trunk_.to.inverse() * figure_.jointPosition(humanoid.neck.back())).tail<2>();
            // A thick neck's centre may lie under the very back of the head.
            if (&run == &species().trunk.back()) start.x() = (trunk_.to.inverse() * crown).y();
            // Where the chest slopes back to the shoulders, the last centre lies at its front, or outside it.
            if (run.throughForelimbs)
                start.x() = mix(start.x(), (trunk_.to.inverse() * shoulders).y(),
                                smoothstep(0.8, 1.0, (section.along - hip.y()) / (shoulder.y() - hip.y())));
            Cut cut = measure(trunk_, section, section.along, heightOf(section.along), start);
            cut.toCentre.y() = 0;
            if (run.throughForelimbs) cut.ratios.y() = shoulderRatio;
            trunk_.cuts.push_back(cut);
        }
    }
    narrowToCheeks();
    measureFat(shoulderRatio);
    for (auto cut = trunk_.cuts.begin(); const TrunkCuts& run : species().trunk) {
        for (int i = 0; i < count(species().skin.at(run.skin)); ++i, ++cut) {
            removeFat(run.skin, i, true, *cut);
            if (run.throughForelimbs) cut->ratios.y() = shoulderRatio;
        }
    }
}

/// Height and the shoulders' breadth tell the frame, which fat does not change.
void UprightFit::measureFat(double shoulderRatio) {
    const FatPattern& fat = species().fat;
    if (fat.cuts.empty()) return;
    const double lean = fat.leanGirth * (scale_ + std::max(shoulderRatio, scale_)) / 2;
    int cuts = 0;
    for (const SkinSection& section : species().skin.at(fat.cuts)) {
        if (section.along < fat.waist[0] || section.along > fat.waist[1]) continue;
        const Vec2 ratios = std::ranges::find(trunk_.cuts, section.along, &Cut::from)->ratios;
        waistFat_ += (ratios - Vec2::Constant(lean)).cwiseProduct(Vec2(section.halfDepth, section.halfWidth));
        ++cuts;
    }
    waistFat_ = waistFat_.cwiseMax(0) / std::max(cuts, 1);
}

void UprightFit::removeFat(const std::string& name, int index, bool isTrunk, Cut& cut) const {
    constexpr double kLeastLean = 0.5;  // of the cut's measured width
    const FatPattern& fat = species().fat;
    const auto shares = fat.shares.find(name);
    if (shares == fat.shares.end() || index >= count(shares->second)) return;
    const SkinSection& section = species().skin.at(name)[index];
    const Vec2 halves(section.halfDepth, section.halfWidth);
    const Vec2 depths = (shares->second[index] * (isTrunk ? waistFat_ : Vec2::Constant(excessFat())))
                            .cwiseMin((1 - kLeastLean) * cut.ratios.cwiseProduct(halves));
    cut.ratios -= depths.cwiseQuotient(halves);
    if (isTrunk) cut.toCentre.x() -= (2 * fat.frontShare - 1) * depths.x();
}

const UprightFit::Region& UprightFit::regionOf(int segment) const {
    const Segment& own = species().segments[segment];
    return own.limb && own.limbRegion ? limbs_[*own.limb][*own.limbRegion] : trunk_;
}

bool UprightFit::has(int segment) const {
    return figure_.tetrapod.isComplete() || species().segments[segment].limb == kForelimbs;
}

Vec3 UprightFit::place(const Vec3& point, int segment) const {
    constexpr double kFullPullRadius = 0.02;  // [m] from a limb's root, where the trunk moves with that joint
    constexpr double kPullRadius = 0.09;      // [m], where that has faded
    const Region& region = regionOf(segment);
    Vec3 placed = region.place(point);
    if (&region == &trunk_)
        for (const auto& [joint, pull] : jointPulls_)
            placed += pull * smoothstep(kPullRadius, kFullPullRadius, (point - joint).norm());
    return placed;
}

/// By the head's own cut alone.
Vec3 UprightFit::placeOnHead(const Vec3& point) const {
    const Vec3 local = trunk_.from.inverse() * point;
    const Cut& head = trunk_.cuts.back();
    const Vec2 section = head.toCentre + (local.tail<2>() - head.fromCentre).cwiseProduct(head.ratios);
    return trunk_.to * Vec3(trunk_.cutAt(local.x()).to, section.x(), section.y());
}

/// The neck's cuts have a say only in the skull's base, where its muscles end, and none in the face or the vault.
Vec3 UprightFit::placeOnBone(const Vec3& point, int segment) const {
    constexpr double kFaceStart = 0.05;   // [m] in front of the head's middle
    constexpr double kVaultStart = 0.08;  // [m] under it
    if (species().segments[segment].binding != Binding::Head) return place(point, segment);
    const Vec3 local = trunk_.from.inverse() * point;
    const Cut& head = trunk_.cuts.back();
    const double ofBase = smoothstep(kFaceStart, -kFaceStart, local.y() - head.fromCentre.x()) *
                          smoothstep(0.0, kVaultStart, head.from - local.x());
    return mix(placeOnHead(point), place(point, segment), ofBase);
}

Quat UprightFit::turn(const Vec3& point, int segment) const {
    const Region& region = regionOf(segment);
    return region.to.rotation * region.twistAt((region.from.inverse() * point).x()) * region.from.rotation.conjugate();
}

std::vector<Influence> UprightFit::influences(const Vec3& placed, int segment) const {
    constexpr double kSpineBlend = 0.07;  // [m] on either side of a joint of the spine
    const Tetrapod& humanoid = figure_.tetrapod;
    const Segment& own = species().segments[segment];
    const int joint = deformJointOf(figure_, own, side_);
    if (own.binding == Binding::Spine || own.binding == Binding::Neck)
        return influencesByHeight(figure_.character.skeleton, joint,
                                  own.binding == Binding::Spine ? humanoid.spine : humanoid.neck, placed.y(),
                                  kSpineBlend * scale_);
    // Skin spreads an upper bone's twist along all of it. Muscles turn with the bone from halfway down, or they braid.
    const Vec3 along = own.binding == Binding::Upper ? Vec3(2 * placed - figure_.jointPosition(joint)) : placed;
    return figure_.deformJoints.spreadTwist(along, std::array{Influence{joint >= 0 ? joint : humanoid.chest, 1}});
}

}  // namespace sinew
