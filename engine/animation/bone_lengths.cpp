#include "engine/animation/bone_lengths.hpp"

namespace sinew {
namespace {

/// From joint to joint. Rigs move the joints of faces, props and controls freely, and a spine's slide when they are
/// fitted to a cache. So without scale only the limbs' bones count. With it the spine's do too, or all of a creature's
/// that has no known parts.
std::vector<std::pair<int, int>> fleshedBones(const Figure& figure, bool isScaled) {
    const Skeleton& skeleton = figure.character.skeleton;
    std::vector<std::pair<int, int>> bones;
    for (const auto* pair : {&figure.tetrapod.arms, &figure.tetrapod.legs})
        for (const Limb& limb : *pair)
            if (limb.exists()) bones.insert(bones.end(), {{limb.upper, limb.middle}, {limb.middle, limb.end}});
    if (!isScaled) return bones;
    for (const std::vector<int>* chain : {&figure.tetrapod.spine, &figure.tetrapod.neck})
        for (int i = 1; i < count(*chain); ++i) bones.emplace_back((*chain)[i - 1], (*chain)[i]);
    if (!bones.empty()) return bones;
    for (int j = 0; j < count(skeleton); ++j)
        if (skeleton[j].parent >= 0) bones.emplace_back(skeleton[j].parent, j);
    return bones;
}

}  // namespace

std::optional<LengthChange> largestLengthChange(const Figure& figure, const Motion& motion) {
    constexpr double kRate = 24;  // [Hz]
    constexpr double kMostPoses = 1000;
    constexpr double kLeastShare = 0.05;
    constexpr double kLeastChange = 0.015;  // [adult m]
    const Skeleton& skeleton = figure.character.skeleton;
    const std::vector<std::pair<int, int>> bones = fleshedBones(figure, !motion.stretches(motion.takeAt(0), 0).empty());
    const auto poses = static_cast<int>(std::min(std::round(kRate * motion.duration()), kMostPoses));
    std::optional<LengthChange> found;
    double largest = kLeastChange * figure.size;
    for (int i = 0; i <= poses && !bones.empty(); ++i) {
        const double time = motion.duration() * i / std::max(poses, 1);
        const std::vector<Vec3> places =
            jointPositions(skeleton, toPose(skeleton, motion.sample(motion.takeAt(time), time)));
        for (const auto& [from, to] : bones) {
            const double length = (skeleton[to].position() - skeleton[from].position()).norm();
            const double change = (places[to] - places[from]).norm() - length;
            if (length == 0 || std::abs(change) <= std::max(largest, kLeastShare * length)) continue;
            largest = std::abs(change);
            found = {from, change / length};
        }
    }
    return found;
}

}  // namespace sinew
