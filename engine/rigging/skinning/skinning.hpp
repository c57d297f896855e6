/// Linear and dual quaternion skinning. A point without influences stays where it is.
#pragma once

#include "engine/content/character.hpp"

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

/// Kavan et al., "Geometric Skinning with Approximate Dual Quaternion Blending", 2008.
class DualQuaternions {
public:
    DualQuaternions() = default;
    explicit DualQuaternions(std::span<const Rigid> pose);

    /// The first influence picks the side of the quaternion sphere, so it should be the heaviest.
    [[nodiscard]] Rigid blend(std::span<const Influence> influences) const;
    /// The real and dual parts of that blend, before they are normalised. There is at least one influence.
    [[nodiscard]] Eigen::Matrix<double, 4, 2> sum(std::span<const Influence> influences) const {
        const auto& first = parts_[influences[0].joint];
        Eigen::Matrix<double, 4, 2> total = influences[0].weight * first;
        for (const auto& [joint, weight] : influences.subspan(1))
            total += std::copysign(weight, parts_[joint].col(0).dot(first.col(0))) * parts_[joint];
        return total;
    }

private:
    std::vector<Eigen::Matrix<double, 4, 2>> parts_;  ///< real, dual
};

/// Each joint of `chain` takes over from the one below, within `blend` [m] of its own height.
[[nodiscard]] std::vector<Influence> influencesByHeight(const Skeleton& skeleton, int lowest,
                                                        std::span<const int> chain, double height, double blend);

/// Adds up the weights of equal joints, drops the negligible, normalises, and puts the heaviest first.
[[nodiscard]] std::vector<Influence> tidyInfluences(const std::vector<Influence>& influences);

}  // namespace sinew
