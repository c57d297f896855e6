/// Lengths on a surface that count the turn of its normal too (Lai and others, "Robust Feature Classification and
/// Editing", 2007). A way around a slender limb is then longer than the same way along it.
#pragma once

#include "solvers/math.hpp"

namespace sinew {

struct BendMetric {
    /// By point: its normal, times the length that a radian of turn counts as [m]. Empty for plain lengths.
    std::vector<Vec3f> bends;

    [[nodiscard]] float squaredLength(std::span<const Vec3f> points, int from, int to) const {
        return (points[to] - points[from]).squaredNorm() +
               (bends.empty() ? 0 : (bends[to] - bends[from]).squaredNorm());
    }
};

}  // namespace sinew
