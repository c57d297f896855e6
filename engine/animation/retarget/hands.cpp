#include "engine/animation/retarget/hands.hpp"

#include "engine/animation/retarget/limb_turn.hpp"
#include "engine/content/fingers.hpp"

namespace sinew {
namespace {

struct HandPoseShape {
    std::array<double, 3> flexion;               ///< at a finger's three joints [degrees]
    double spread;                               ///< the share of the modelled fan that the fingers keep
    std::array<std::array<double, 3>, 3> thumb;  ///< its bones: towards the knuckles, the thumb's side and the palm's
};

/// Open, relaxed and fist.
constexpr std::array<HandPoseShape, 3> kHandPoseShapes{{
    {{2, 3, 2}, 1, {{{0.7, 0.65, 0.3}, {0.78, 0.6, 0.15}, {0.78, 0.62, 0.05}}}},
    {{25, 35, 15}, 0.6, {{{0.7, 0.5, 0.5}, {0.88, 0.25, 0.4}, {0.9, 0.1, 0.42}}}},
    {{85, 100, 55}, 0, {{{0.72, 0.38, 0.58}, {0.75, -0.1, 0.65}, {0.4, -0.88, 0.25}}}},
}};

}  // namespace

Hand::Hand(const Skeleton& skeleton, int wrist, const Quat& frame) : wrist_(wrist), frame_(frame) {
    const auto phalangesOf = [&](std::span<const int> digit) {
        Phalanges phalanges;
        for (int i = 0; i < std::min(count(digit), 3); ++i) {
            const int from = std::min(i, count(digit) - 2);
            const Vec3 bone = skeleton[digit[from + 1]].position() - skeleton[digit[from]].position();
            if (!bone.isZero(1e-9)) phalanges.push_back({digit[i], bone.normalized()});
        }
        return phalanges;
    };
    const Fingers found = findFingers(skeleton, wrist);
    thumb_ = phalangesOf(found.thumb);
    for (const std::vector<int>& digit : found.others)
        if (Phalanges phalanges = phalangesOf(digit); !phalanges.empty()) fingers_.push_back(std::move(phalanges));
}

DigitDirections Hand::directionsIn(std::span<const Rigid> pose) const {
    if (fingers_.empty()) return {};
    const Quat toHand = (pose[wrist_].rotation * frame_).conjugate();
    const auto ofDigit = [&](const Phalanges& digit) {
        std::vector<Vec3> directions;
        for (const Phalanx& bone : digit) directions.push_back(toHand * (pose[bone.joint].rotation * bone.direction));
        return directions;
    };
    DigitDirections directions{ofDigit(thumb_), {}};
    for (const Phalanges& finger : fingers_) directions.fingers.push_back(ofDigit(finger));
    return directions;
}

DigitDirections Hand::directionsOf(HandPose pose, Side side) const {
    const HandPoseShape& shape = kHandPoseShapes.at(static_cast<std::size_t>(pose) - 1);
    const double palm = side == kLeft ? 1 : -1;
    DigitDirections directions;
    for (const auto& [along, aside, down] : shape.thumb) directions.thumb.emplace_back(along, aside, palm * down);
    for (const Phalanges& finger : fingers_) {
        const double fan = shape.spread * (frame_.conjugate() * finger[0].direction).y();
        std::vector<Vec3>& bones = directions.fingers.emplace_back();
        for (double angle = 0; const double flexion : shape.flexion) {
            angle += flexion * kDegree;
            bones.emplace_back(std::cos(angle), fan * std::cos(angle), palm * std::sin(angle));
        }
    }
    return directions;
}

void Hand::point(const Skeleton& skeleton, const DigitDirections& directions, Pose& pose) const {
    if (directions.fingers.empty()) return;
    const Quat fromHand = pose[wrist_].rotation * frame_;
    const auto pointDigit = [&](const Phalanges& digit, const std::vector<Vec3>& wanted) {
        for (int i = 0; i < std::min(count(digit), count(wanted)); ++i)
            turnJoint(skeleton, digit[i].joint,
                      rotationBetween(pose[digit[i].joint].rotation * digit[i].direction, fromHand * wanted[i]), pose);
    };
    pointDigit(thumb_, directions.thumb);
    for (int f = 0; f < count(fingers_); ++f)
        pointDigit(fingers_[f], directions.fingers[(2 * f + 1) * count(directions.fingers) / (2 * count(fingers_))]);
}

}  // namespace sinew
