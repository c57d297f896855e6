#pragma once

#include "solvers/geometry/weights.hpp"
#include "solvers/math.hpp"

namespace sinew {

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

}  // namespace sinew
