#include "engine/rigging/anatomy/quadruped_fit.hpp"

#include "engine/rigging/skinning/skinning.hpp"

namespace sinew {
namespace {

constexpr double kWarpSoftness = 0.015;  // [m] in the template

/// The gain, and the shift if `shifts`, that take `from` to `to` along one axis, by least squares.
Vec2 fitLine(std::span<const std::pair<Vec3, Vec3>> pairs, int axis, bool shifts, double usualGain) {
    constexpr double kPrior = 0.02;  // of the points' whole spread, which holds a gain that they do not show
    Vec2 mean = Vec2::Zero();
    for (const auto& [from, to] : pairs)
        if (shifts) mean += Vec2(from[axis], to[axis]) / count(pairs);
    Vec2 sums = Vec2::Constant(1e-30);
    for (const auto& [from, to] : pairs)
        sums += (from[axis] - mean[0]) * (Vec2(from[axis], to[axis]) - mean) +
                kPrior * from.squaredNorm() * Vec2(1, usualGain);
    const double gain = std::clamp(sums[1] / sums[0], 0.3 * usualGain, 3 * usualGain);
    return {gain, mean[1] - gain * mean[0]};
}

bool isOnTail(const Tetrapod& rig, const Skeleton& skeleton, int joint) {
    return !rig.tail.empty() && isWithin(skeleton, joint, rig.tail[0]);
}

}  // namespace

QuadrupedFit::QuadrupedFit(const Figure& figure, const LevelBody& level, Side side, Girth girth)
    : TemplateFit(figure, side, girth),
      level_(level),
      space_(figure.character, figure.tetrapod, side),
      warp_(fitWarp()) {
    constexpr int kSamples = 1500;
    const LimbChain& fore = species().limbs[kForelimbs];
    const Vec3& carpus = landmarks_.at(fore.landmarks[2]);
    hoofedness_ = level.hoofedness((landmarks_.at(std::get<FootShape>(fore.end).ball) - carpus).norm(),
                                   (landmarks_.at(fore.landmarks[1]) - carpus).norm());
    if (landmarks_.contains(level.chin)) {
        const Vec3 hinge = warp_(species().landmarks.at(level.jawHinge));
        jawOpening_ = Rigid::about(hinge, rotationBetween(warp_(species().landmarks.at(level.chin)) - hinge,
                                                          landmarks_.at(level.chin) - hinge));
    }
    for (int p = 0; p < count(figure.isSkin); p += count(figure.isSkin) / kSamples + 1)
        if (figure.isSkin[p]) samples_.push_back(p);
}

QuadrupedFit::Span QuadrupedFit::spanOf(const std::string& from, const std::string& to, bool isOnMidline) const {
    const Vec3 kept(isOnMidline ? 0 : 1, 1, 1);
    const auto boneIn = [&](const Landmarks& own) -> Vec3 { return (own.at(to) - own.at(from)).cwiseProduct(kept); };
    const auto frameIn = [&](const Landmarks& own) {
        return Rigid{frameFrom(boneIn(own), Vec3::UnitX()), own.at(from).cwiseProduct(kept)};
    };
    return {frameIn(species().landmarks), frameIn(landmarks_),
            boneIn(landmarks_).norm() / boneIn(species().landmarks).norm()};
}

/// Rays are aimed as the last pass shaped the ring. One that ends far from there has escaped into a leg, a dewlap or an
/// ear, and is not followed.
Vec2 QuadrupedFit::measure(const SkinRing& ring, Matches& matches) const {
    constexpr int kPasses = 4;
    constexpr double kMostStray = 1.5;   // over the median, and under it
    constexpr double kMostBulge = 1.15;  // over the ring's fitted shape
    constexpr double kMostSpare = 0.01;  // [m] in the template, past its own skin; the rest is a dewlap, or the belly
    const Span span = spanOf(ring.from, ring.to, ring.isOnMidline);
    const Vec3 centre = span.from.inverse() * ring.centre;
    const double usual = scale_ * (girth_ == Girth::Slim ? kSlimGirth : 1);
    Vec3 gains = Vec3::Constant(usual);
    Vec3 placed = centre.cwiseProduct(Vec3(span.stretch, usual, usual));
    std::vector<Vec3> offsets;
    offsets.reserve(ring.points.size());
    for (const Vec3& point : ring.points) offsets.emplace_back(span.from.inverse() * point - centre);
    std::vector<double> ratios(offsets.size(), 1.0);
    for (int pass = 0; pass < kPasses && girth_ == Girth::Measured; ++pass) {
        std::vector<double> seen;
        for (int i = 0; i < count(offsets); ++i) {
            const Vec3 ray = offsets[i].cwiseProduct(gains);
            ratios[i] = space_.exit(figure_.skin, span.to * placed, span.to.rotation * ray).value_or(0) / ray.norm();
            if (ratios[i] > 0) seen.push_back(ratios[i]);
        }
        std::ranges::sort(seen);
        const double median = seen.empty() ? 1 : seen[(seen.size() - 1) / 2];
        std::vector<std::pair<Vec3, Vec3>> pairs;
        // Until a ring has been centred, its far side is no stray.
        const double farthest =
            median *
            (pass == 0 && ring.isClosed && ring.isOnMidline ? kMostStray * kMostStray * kMostStray : kMostStray);
        for (int i = 0; i < count(offsets); ++i) {
            if (ratios[i] > 0 && ratios[i] < farthest && (!ring.isOnMidline || ratios[i] > median / kMostStray))
                pairs.emplace_back(offsets[i], ratios[i] * offsets[i].cwiseProduct(gains));
            ratios[i] = ratios[i] > 0 ? std::clamp(ratios[i], median / kMostStray, median * kMostBulge) : median;
        }
        if (pass + 1 == kPasses || pairs.empty()) break;
        for (const int axis : {1, 2}) {
            const Vec2 line =
                fitLine(pairs, axis, ring.isClosed && (axis == 2 || !ring.isOnMidline) && count(pairs) > 2, usual);
            gains[axis] = line[0];
            placed[axis] += line[1];
        }
    }
    for (int i = 0; i < count(offsets); ++i) {
        matches.from.push_back(ring.points[i]);
        Vec3 local = placed + ratios[i] * offsets[i].cwiseProduct(gains);
        const Vec3 beyond = span.from.rotation.conjugate() * ring.beyond;
        const Vec3 lean = Vec3(span.stretch * centre.x(), usual * centre.y(), usual * centre.z()) + usual * offsets[i];
        local -= std::max(beyond.dot(local - lean) - usual * kMostSpare, 0.0) * beyond;
        matches.to.push_back(span.to * local);
        // What rises over the withers is a hump.
        const std::string withers = species().limbs[kForelimbs].buried.value_or(BuriedRoot()).top;
        if (ring.from != level_.skullBase && ring.to != level_.skullBase && landmarks_.contains(withers))
            matches.to.back().y() = std::min(matches.to.back().y(), landmarks_.at(withers).y());
    }
    return gains.tail<2>();
}

MirrorWarp QuadrupedFit::fitWarp() {
    for (const auto& [name, place] : figure_.landmarks[side_]) landmarks_[name] = space_.fromFigure(place);
    Matches matches;
    Vec2 heights = Vec2::Zero();
    for (const LimbChain& limb : species().limbs)
        heights += Vec2(species().landmarks.at(limb.landmarks[0]).y(), landmarks_.at(limb.landmarks[0]).y());
    scale_ = heights[1] / heights[0];
    for (const auto& [name, place] : landmarks_) {
        if (name == level_.chin || name == species().limbs[kForelimbs].buried.value_or(BuriedRoot()).top ||
            std::find(level_.tail.begin() + 1, level_.tail.end(), name) != level_.tail.end())
            continue;
        matches.from.push_back(species().landmarks.at(name));
        matches.to.push_back(place);
    }
    std::vector<double> legGirths;
    for (const SkinRing& ring : level_.rings) {
        if (!landmarks_.contains(ring.from) || !landmarks_.contains(ring.to)) continue;
        const Vec2 gains = measure(ring, matches);
        if (ring.isClosed && !ring.isOnMidline) legGirths.push_back(gains.minCoeff());
    }
    // A leg is nearly all bone where it is thinnest.
    boneGirth_ = std::sqrt(scale_ * (legGirths.empty() ? scale_ : std::ranges::min(legGirths)));
    return {matches.from, matches.to, kWarpSoftness};
}

bool QuadrupedFit::has(int segment) const {
    const Segment& own = species().segments[segment];
    if (own.binding == Binding::Head || own.binding == Binding::Jaw) return landmarks_.contains(level_.nose);
    return own.span.empty() || landmarks_.contains(own.span[0]);
}

Vec3 QuadrupedFit::place(const Vec3& point, int segment) const {
    const Binding binding = species().segments[segment].binding;
    if (binding == Binding::Tail) return placeOnBone(point, segment);
    const Vec3 warped = warp_(mirrored(point));
    return space_.toFigure(binding == Binding::Jaw ? jawOpening_ * warped : warped);
}

Vec3 QuadrupedFit::placeOnBone(const Vec3& point, int segment) const {
    const std::vector<std::string>& ends = species().segments[segment].span;
    if (ends.empty()) return place(point, segment);
    const Span span = spanOf(ends[0], ends[1], false);
    Vec3 local = span.from.inverse() * mirrored(point);
    // Only the shaft is stretched; what lies past a joint grows as the girth does.
    const double shaft = std::clamp(local.x(), 0.0, (species().landmarks.at(ends[1]) - span.from.translation).norm());
    local *= boneGirth_;
    local.x() += shaft * (span.stretch - boneGirth_);
    return space_.toFigure(span.to * local);
}

/// The rotation of the polar decomposition of the map's gradient.
Quat QuadrupedFit::turn(const Vec3& point, int segment) const {
    Mat3 gradient;
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 step = kWarpSoftness * Vec3::Unit(axis);
        gradient.col(axis) = (place(point + step, segment) - place(point - step, segment)).normalized();
    }
    if (!(gradient.determinant() > 0.01)) return space_.frame.rotation;
    for (int i = 0; i < 8; ++i) gradient = (gradient + gradient.inverse().transpose()).eval() / 2;
    return Quat(gradient).normalized();
}

/// Rigs lay their spines anywhere in the barrel, so the trunk's anatomy moves as the skin around it does.
std::vector<Influence> QuadrupedFit::influences(const Vec3& placed, int segment) const {
    constexpr float kLeastShare = 0.04F;
    const Segment& own = species().segments[segment];
    const Tetrapod& rig = figure_.tetrapod;
    const Skeleton& skeleton = figure_.character.skeleton;
    const int fixed = deformJointOf(figure_, own, side_);
    if (own.limb || own.binding == Binding::Head || own.binding == Binding::Jaw) return {{fixed, 1}};
    std::vector<float> sums(skeleton.size(), 0.0F);
    for (const int p : samples_) {
        const std::span<const Influence> weights = figure_.character.weights[p];
        if (own.binding == Binding::Tail && !isOnTail(rig, skeleton, heaviestJoint(weights))) continue;
        const double distance =
            (figure_.character.surface.points[p].cast<double>() - placed).norm() / scale_ + kWarpSoftness;
        for (const auto& [joint, weight] : weights)
            sums[joint] += weight * static_cast<float>(std::pow(kWarpSoftness / distance, 6));
    }
    std::vector<Influence> axial;
    const float most = std::ranges::max(sums);
    for (int j = 0; j < count(sums); ++j) {
        if (sums[j] <= kLeastShare * most) continue;
        int joint = isWithin(skeleton, j, rig.head) ? rig.head : j;
        const auto isAxial = [&] {
            if (isOnTail(rig, skeleton, joint)) return own.binding == Binding::Tail;
            if (joint == rig.legs[side_].girdle) return own.binding == Binding::Pelvis;
            return joint == rig.hips || joint == rig.head ||
                   std::ranges::count(rig.spine, joint) + std::ranges::count(rig.neck, joint) > 0;
        };
        while (joint >= 0 && !isAxial()) joint = skeleton[joint].parent;
        axial.push_back({joint >= 0 ? joint : rig.hips, sums[j] / most});
    }
    return axial.empty() ? std::vector<Influence>{{fixed, 1}} : tidyInfluences(axial);
}

}  // namespace sinew
