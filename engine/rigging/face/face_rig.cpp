#include "engine/rigging/face/face_rig.hpp"

#include "engine/core/text.hpp"
#include "engine/rigging/face/lip_finder.hpp"
#include "engine/rigging/face/soft_face.hpp"

namespace sinew {
namespace {

template <class Make>
auto lazily(const Make& make) {
    return std::async(std::launch::deferred, make).share();
}

template <class Part>
std::shared_ptr<const Part> sharedIfAny(std::optional<Part> part) {
    return part ? std::make_shared<const Part>(std::move(*part)) : nullptr;
}

}  // namespace

FaceRig::FaceRig(std::shared_ptr<const Figure> owner, const FaceScene& scene)
    : figure(std::move(owner)), head(*figure), joints(*figure, head) {
    const auto given = scene.landmarks.empty() ? std::vector<std::array<double, 3>>() : readLandmarks(scene.landmarks);
    std::optional<LipCurve> placed;
    if (!scene.lipPoints.empty())
        placed = lipsThrough(*figure, head, scene.lipPoints, "face/lip_points");
    else if (!given.empty())
        placed = lipsThrough(*figure, head, outerLipsOf(given), scene.landmarks.string());
    curve_ = lazily([this, placed] { return sharedIfAny(placed ? placed : findLips(*figure, head)); });
    lips_ = lazily(
        [this] { return curve_.get() ? std::make_shared<const LipRig>(*figure, head, *curve_.get()) : nullptr; });
    contact_ = lazily(
        [this] { return lips() != nullptr ? std::make_shared<const LipContact>(*figure, head, *lips()) : nullptr; });
    landmarks_ =
        lazily([this, given] { return sharedIfAny(findFaceLandmarks(*figure, head, curve_.get().get(), given)); });
    madeUp_ = lazily([this] {
        return landmarks() != nullptr ? std::make_shared<const MadeUpUnits>(*figure, head, *landmarks(), lips())
                                      : nullptr;
    });
    soft_ = lazily(
        [this] { return landmarks() != nullptr ? std::make_shared<const SoftFace>(*figure, *landmarks()) : nullptr; });
    for (int c = 0; c < count(faceControls()); ++c) fitted_.push_back(lazily([this, c] { return fitJoints(c); }));
}

SidedMoves FaceRig::fitJoints(int control) const {
    const ActionUnit& unit = faceControls()[control];
    if (std::ranges::count(split("1 2 4 5 7 43 45 12 14 15 20", " "), unit.id) == 0 || joints.joints().empty() ||
        madeUp() == nullptr)
        return {};
    const std::vector<Vec3f>& rest = figure->character.surface.points;
    SidedMoves moves;
    for (const Side side : kSides) {
        UnitWeights units = neutralUnits();
        units(side, control) = 1;
        std::vector<Vec3f> deltas(rest.size(), Vec3f::Zero());
        madeUp()->addDeltas(units, rest, deltas);
        LipControls controls = LipControls::Zero();
        controls.row(side) = unit.lips;
        if (const LipRig* rig = lips())
            rig->pull(rig->curve.changes(controls, {}), rig->falloff(rest, 1, rig->eyeZones), deltas);
        // Joints do not take the lining of the mouth along, so the skin must not sink onto it.
        const Vec3f forward = head.facing * Vec3f::UnitZ();
        for (Vec3f& delta : deltas) delta -= 0.7F * std::min(delta.dot(forward), 0.0F) * forward;
        if ((moves[side] = joints.fit(deltas)).empty()) return {};
    }
    return moves;
}

}  // namespace sinew
