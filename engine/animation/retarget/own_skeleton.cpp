#include "engine/animation/retarget/own_skeleton.hpp"

#include <map>

#include "engine/content/joint_names.hpp"

namespace sinew {
namespace {

struct BonePair {
    Vec3 inClip;
    Vec3 inWorld;
    Vec3 inJointAxes;
};

/// The scale that takes the clip's offsets to their `expected` ones. On an adult, one joint may be 35 mm off, or every
/// joint 5 mm; other proportions or another rest pose are farther.
template <class Expected>
std::optional<double> commonScale(std::span<const BonePair> bones, const Expected& expected) {
    constexpr double kMostMisfit = 0.03;  // root mean square, over that of the bones' lengths
    double product = 0;
    double clipSquares = 0;
    double ownSquares = 0;
    for (const BonePair& bone : bones) {
        product += bone.inClip.dot(expected(bone));
        clipSquares += bone.inClip.squaredNorm();
        ownSquares += bone.inWorld.squaredNorm();
    }
    if (!(product > 0)) return std::nullopt;
    // Offsets are rounded or nudged, so a scale this near a usual unit is that unit.
    double scale = product / clipSquares;
    for (const double unit : {1.0, 0.1, 0.01, 0.001, 0.0254})
        if (std::abs(scale / unit - 1) < 0.012) scale = unit;
    double misfit = 0;
    for (const BonePair& bone : bones) misfit += (bone.inClip * scale - expected(bone)).squaredNorm();
    return misfit < kMostMisfit * kMostMisfit * ownSquares ? std::optional(scale) : std::nullopt;
}

}  // namespace

std::optional<OwnSkeleton> OwnSkeleton::match(const BvhClip& clip, const Character& character) {
    OwnSkeleton own;
    own.skeleton_ = character.skeleton;
    own.clipJoints_.assign(character.skeleton.size(), -1);
    std::map<std::string, int> jointsByName;
    for (int j = 0; j < count(character.skeleton); ++j)
        jointsByName.try_emplace(plainJointName(character.skeleton[j].name), j);

    const std::vector<Vec3> zeroPose = clip.zeroPose();
    std::vector<int> matches(clip.joints.size(), -1);
    std::vector<BonePair> bones;
    for (int c = 0; c < count(clip.joints); ++c) {
        const auto found = jointsByName.find(plainJointName(clip.joints[c].name));
        if (found == jointsByName.end()) continue;
        matches[c] = found->second;
        own.clipJoints_[found->second] = c;
        int above = clip.joints[c].parent;
        while (above >= 0 && matches[above] < 0) above = clip.joints[above].parent;
        if (above < 0) continue;
        const Rigid& parent = character.skeleton[matches[above]].bind;
        const Vec3& position = character.skeleton[matches[c]].position();
        bones.push_back({zeroPose[c] - zeroPose[above], position - parent.translation, parent.inverse() * position});
    }
    if (2 * (count(bones) + 1) <= count(clip.joints)) return std::nullopt;

    for (const Mat3& toYUp : {character.space.toYUp, Mat3(Mat3::Identity()), rotationToYUp(Vec3::UnitZ())}) {
        if (const auto scale =
                commonScale(bones, [&](const BonePair& bone) -> Vec3 { return toYUp.transpose() * bone.inWorld; })) {
            own.space_ = {*scale, toYUp};
            return own;
        }
    }
    const auto scale = commonScale(bones, [](const BonePair& bone) { return bone.inJointAxes; });
    if (!scale) return std::nullopt;
    own.space_ = {*scale, character.space.toYUp};
    own.inJointAxes_ = true;
    return own;
}

Pose OwnSkeleton::pose(std::span<const Rigid> world) const {
    const Quat toYUp(space_.toYUp);
    Pose pose(skeleton_.size());
    for (int j = 0; j < count(skeleton_); ++j) {
        const Joint& joint = skeleton_[j];
        if (clipJoints_[j] < 0) {
            if (joint.parent >= 0) pose[j] = pose[joint.parent];
            continue;
        }
        const Rigid& written = world[clipJoints_[j]];
        const Quat turn = toYUp * written.rotation * axesOf(j).conjugate();
        pose[j] = {turn, space_.fromFile(written.translation) - turn * joint.position()};
    }
    return pose;
}

}  // namespace sinew
