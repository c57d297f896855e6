/// Linear and dual quaternion skinning. A point without influences stays where it is.
#pragma once

#include "engine/content/character.hpp"
#include "solvers/geometry/dual_quaternions.hpp"

namespace sinew {

[[nodiscard]] inline Vec3 skinLinearly(std::span<const Rigid> pose, std::span<const Influence> influences,
                                       const Vec3& point) {
    // Summing moves from the first joint's result keeps rounding in the weights from growing with distance travelled.
    if (influences.empty()) return point;
    const Vec3 first = pose[influences[0].joint] * point;
    Vec3 sum = first;
    for (const Influence& influence : influences.subspan(1))
        sum += influence.weight * (pose[influence.joint] * point - first);
    return sum;
}

/// Each joint of `chain` takes over from the one below, within `blend` [m] of its own height.
[[nodiscard]] std::vector<Influence> influencesByHeight(const Skeleton& skeleton, int lowest,
                                                        std::span<const int> chain, double height, double blend);

/// Adds up the weights of equal joints, drops the negligible, normalises, and puts the heaviest first.
[[nodiscard]] std::vector<Influence> tidyInfluences(const std::vector<Influence>& influences);

}  // namespace sinew
