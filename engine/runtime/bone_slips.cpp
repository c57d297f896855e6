#include "engine/runtime/bone_slips.hpp"

#include "engine/content/species.hpp"

namespace sinew {
namespace {

constexpr double kLeastSlip = 1e-5;  // [adult m]; less is rounding

/// Rigs on all fours slide their legs' joints as a matter of course, and the flesh mends what that does.
bool isOfUprightLimb(const Figure& figure, int joint) {
    const Skeleton& skeleton = figure.character.skeleton;
    const int parent = skeleton[joint].parent;
    return !figure.tetrapod.isOnAllFours && std::ranges::any_of(figure.tetrapod.limbs(), [&](const Limb& limb) {
        return limb.exists() && isWithin(skeleton, parent, limb.upper) && !isWithin(skeleton, parent, limb.end);
    });
}

}  // namespace

std::vector<Vec3> takeSlips(const Figure& figure, std::span<const Affine> stretches, Pose& pose) {
    const Skeleton& skeleton = figure.character.skeleton;
    const double least = kLeastSlip * figure.size;
    std::vector<Vec3> slips;
    for (int j = 0; j < count(skeleton); ++j) {
        const int parent = skeleton[j].parent;
        if (parent < 0) continue;
        if (!slips.empty()) slips[j] = slips[parent];
        const Vec3& place = skeleton[j].position();
        const Vec3 gap = pose[j] * place - pose[parent] * place;
        if (gap.norm() < least) continue;
        // What a joint travels beyond its parent's scale is its own, unless it belongs to a limb.
        const Vec3 scaled = stretches.empty() ? place : Vec3(stretches[parent] * place);
        const double share = isOfUprightLimb(figure, j) ? 1 : std::min((scaled - place).norm() / gap.norm(), 1.0);
        if (share * gap.norm() < least) continue;
        slips.resize(skeleton.size(), Vec3::Zero());
        slips[j] += share < 1 ? Vec3(pose[parent].rotation * (scaled - place)) : gap;
    }
    for (int j = 0; j < count(slips); ++j) pose[j].translation -= slips[j];
    return slips;
}

Vec3 slipOf(const Figure& figure, std::span<const Vec3> slips, std::span<const Influence> influences) {
    Vec3 sum = Vec3::Zero();
    for (const auto& [joint, weight] : influences) sum += weight * slips[figure.deformJoints.jointOf(joint)];
    return sum;
}

void addSlips(const Body& body, std::span<const Vec3> slips, Frame& frame) {
    if (slips.empty()) return;
    const auto slipAt = [&](std::span<const Influence> influences) { return slipOf(body.figure, slips, influences); };
    for (int p = 0; p < count(frame.skin); ++p) frame.skin[p] += slipAt(body.character().weights[p]).cast<float>();
    for (const Muscle& muscle : body.anatomy.muscles)
        for (int s = 0; s < muscle.sectionCount(); ++s)
            frame.sections[muscle.firstSection + s].centre +=
                slipAt(muscle.strands[s / muscle.rows()].weights[s % muscle.rows()]).cast<float>();
    for (int b = 0; b < count(frame.bones); ++b) frame.bones[b].translation += slipAt(body.anatomy.bones[b].influences);
    for (int j = 0; j < count(slips); ++j) frame.joints[j].translation += slips[j];
}

}  // namespace sinew
