#include "engine/content/tetrapod.hpp"

namespace sinew {

int Limb::jointAt(Station station) const {
    if (station == skipped) return -1;
    return std::array{girdle, upper, middle, end, digit}[station > skipped ? station - 1 : station];
}

int Limb::carrierOf(const Skeleton& skeleton, Station station) const {
    for (int above = station; above >= kUpper; --above)
        if (const int joint = jointAt(static_cast<Station>(above)); joint >= 0) return joint;
    return std::max(skeleton[upper].parent, 0);
}

double Limb::length(const Skeleton& skeleton) const {
    return (skeleton[middle].position() - skeleton[upper].position()).norm() +
           (skeleton[end].position() - skeleton[middle].position()).norm();
}

Vec3 Tetrapod::up(const Skeleton& skeleton) const {
    return midpoint(skeleton, arms, &Limb::upper) - midpoint(skeleton, legs, &Limb::end);
}

bool Tetrapod::standsUpright(const Skeleton& skeleton) const {
    const Vec3 pelvis = midpoint(skeleton, legs, &Limb::upper);
    return angleBetween(midpoint(skeleton, arms, &Limb::upper) - pelvis,
                        pelvis - midpoint(skeleton, legs, &Limb::end)) < 45 * kDegree;
}

void Tetrapod::connect(const Skeleton& skeleton) {
    const int fork = commonAncestor(skeleton, hips, chest);
    spine.clear();
    for (int joint = hips; joint != fork;) spine.push_back(joint = skeleton[joint].parent);
    for (const int joint : chainBelow(skeleton, fork, chest)) spine.push_back(joint);
    neck = head < 0 ? std::vector<int>()
                    : chainBelow(skeleton, commonAncestor(skeleton, chest, head), skeleton[head].parent);
}

bool Tetrapod::isFleshHelper(const Skeleton& skeleton, int joint) const {
    if (!isOnAllFours || isWithin(skeleton, joint, head) || (!tail.empty() && isWithin(skeleton, tail.back(), joint)))
        return false;
    return !isWithin(skeleton, head, joint) && std::ranges::none_of(limbs(), [&](const Limb& limb) {
        return isWithin(skeleton, limb.end, joint) || isWithin(skeleton, joint, limb.end);
    });
}

Vec3 midpoint(const Skeleton& skeleton, const std::array<Limb, 2>& limbs, int Limb::*joint) {
    return (skeleton[limbs[kLeft].*joint].position() + skeleton[limbs[kRight].*joint].position()) / 2;
}

}  // namespace sinew
