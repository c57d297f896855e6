#include "engine/rigging/anatomy/hand_muscles.hpp"

#include "engine/content/fingers.hpp"
#include "engine/rigging/skinning/skinning.hpp"

namespace sinew {
namespace {

struct BonePoint {
    Vec3 position;
    int joint;
};

/// A straight spindle, whose `radii` are those at its middle [m].
Fibre spindle(const BonePoint& origin, const BonePoint& insertion, const Vec3& wideAxis, const Vec2& radii, int nodes) {
    constexpr double kEndGirth = 0.35;
    Fibre fibre;
    for (int i = 0; i < nodes; ++i) {
        const double t = static_cast<double>(i) / (nodes - 1);
        const auto share = static_cast<float>(t);
        fibre.push_back({mix(origin.position, insertion.position, t), wideAxis,
                         radii * mix(kEndGirth, 1.0, std::sin(kPi * t)), smoothstep(1.05, 0.8, t),
                         tidyInfluences(std::vector<Influence>{{origin.joint, 1 - share}, {insertion.joint, share}})});
    }
    return fibre;
}

}  // namespace

Vec3 metacarpalBase(const Vec3& wrist, const Vec3& palm, const Vec3& knuckle) {
    constexpr double kCarpus = 0.27;   // of the way along the palm
    constexpr double kFanning = 0.55;  // the carpus' width over the knuckles'
    const Vec3 aside = across(Vec3(knuckle - wrist), palm.normalized());
    return mix(wrist, knuckle, kCarpus) + (kFanning - kCarpus) * aside;
}

// Sizes are in lengths of the palm, from the wrist to the knuckles.
std::vector<MuscleLayout> handMuscles(const Figure& figure, const TemplateFit& fit) {
    const int wrist = limbJoints(figure, kForelimbs, fit.side()).joints.end;
    if (wrist < 0 || !std::holds_alternative<HandShape>(figure.species->limbs[kForelimbs].end)) return {};
    const Fingers digits = findFingers(figure.character.skeleton, wrist);
    const std::vector<int>& thumb = digits.thumb;
    const std::vector<std::vector<int>>& fingers = digits.others;
    if (thumb.empty() || fingers.size() < 2) return {};
    const Vec3& root = figure.jointPosition(wrist);
    const Vec3& index = figure.jointPosition(fingers.front()[0]);
    const Vec3& little = figure.jointPosition(fingers.back()[0]);
    const Vec3 along = (index + little) / 2 - root;
    const double length = along.norm();
    const Vec3 radial = across(index - little, along.normalized()).normalized() * length;
    const Vec3 palmar = (fit.side() == kLeft ? 1 : -1) * along.cross(radial).normalized() * length;
    const auto inPalm = [&](const Vec3& knuckle, double t, const Vec3& offset) {
        return BonePoint{mix(root, knuckle, t) + offset, wrist};
    };
    const auto onThumb = [&](double t, const Vec3& offset) {
        return BonePoint{mix(figure.jointPosition(thumb[0]), figure.jointPosition(thumb[1]), t) + offset, thumb[0]};
    };
    const auto flat = [&](const BonePoint& origin, const BonePoint& insertion, double halfThickness) {
        return spindle(origin, insertion, radial, Vec2::Constant(halfThickness * length), kSheetRows);
    };
    const auto slender = [&](const BonePoint& origin, const BonePoint& insertion, const Vec2& radii) {
        return spindle(origin, insertion, radial, radii * length, kBeamNodes);
    };
    const auto interosseous = [&](const Vec3& knuckle, double reach, double halfThickness) {
        return flat({metacarpalBase(root, along, knuckle) + 0.02 * palmar, wrist},
                    inPalm(knuckle, reach, 0.02 * palmar), halfThickness);
    };
    const std::string side = sideSuffix(fit.side());

    MuscleLayout interossei{"interossei" + side, {}};
    MuscleLayout aponeurosis{"palmar_aponeurosis" + side, {}};
    for (const std::vector<int>& finger : fingers) {
        const Vec3& knuckle = figure.jointPosition(finger[0]);
        // Each belly lies between two metacarpals, and ends short of the knuckles.
        if (&finger != &fingers.front())
            interossei.fibres.push_back(
                interosseous((knuckle + figure.jointPosition((&finger - 1)->front())) / 2, 0.84, 0.07));
        interossei.fibres.push_back(interosseous(knuckle, 0.98, 0.04));
        const Vec3 drawnIn = mix(Vec3(root + along), knuckle, 0.8);  // towards the palm's middle line
        Fibre& slip = aponeurosis.fibres.emplace_back(
            flat(inPalm(drawnIn, 0.08, 0.11 * palmar), inPalm(drawnIn, 0.92, 0.09 * palmar), 0.015));
        for (LayoutNode& node : slip) node.belly = 0;
    }
    MuscleLayout web{"adductor_pollicis" + side, {}};
    for (const double t : {0.0, 0.5, 1.0})
        web.fibres.push_back(flat(inPalm(index, mix(0.2, 0.8, t), Vec3::Zero()),
                                  onThumb(mix(0.1, 0.75, t), Vec3::Zero()), t == 0.5 ? 0.08 : 0.04));
    return {interossei,
            aponeurosis,
            web,
            {"thenar" + side,
             {slender(inPalm(index, 0.02, 0.08 * palmar - 0.05 * radial), onThumb(1, 0.03 * palmar), {0.18, 0.12})}},
            {"hypothenar" + side,
             {slender(inPalm(little, -0.03, 0.08 * palmar - 0.1 * radial), inPalm(little, 1, 0.03 * (palmar - radial)),
                      {0.11, 0.085})}}};
}

}  // namespace sinew
