/// Eight cubic cells at once: stable neo-Hookean (Smith, de Goes and Kim 2018) at each cell's centre,
///
///     P = mu (1 + s max(0, I1 - 3)) F + (lambda (1 + b max(0, J0 - J)) (J - J0) - mu) cof F + eta dF/dt,
///
/// with stiffness on the hourglass modes that one point cannot see, and a penalty on each corner's own Jacobian.
#pragma once

#include "solvers/flesh/lattice.hpp"
#include "solvers/simd/blocks.hpp"

namespace sinew {

using CellCorners = std::array<Vec3fs, kCorners>;

/// The Walsh-Hadamard transform. Mode 1 << k is then four edges along axis k, and those with more bits are hourglasses.
inline void toModes(CellCorners& a) {
#pragma GCC unroll 3
    for (int bit = 1; bit < kCorners; bit *= 2) {
#pragma GCC unroll 8
        for (int i = 0; i < kCorners; ++i) {
            if ((i & bit) != 0) continue;
            const Vec3fs low = a[i];
            a[i] = a[i + bit] + low;
            a[i + bit] -= low;
        }
    }
}

/// Its transpose, which takes forces on modes to forces on corners.
inline void toCorners(CellCorners& a) {
#pragma GCC unroll 3
    for (int bit = 1; bit < kCorners; bit *= 2) {
#pragma GCC unroll 8
        for (int i = 0; i < kCorners; ++i) {
            if ((i & bit) != 0) continue;
            const Vec3fs mean = a[i];
            a[i] = mean - a[i + bit];
            a[i + bit] += mean;
        }
    }
}

/// The deformation gradient at the centre.
struct CellShape {
    Mat3fs gradient;
    Mat3fs cofactor;
    Floats jacobian;

    CellShape(const CellCorners& modes, float cellSize)
        : gradient(Mat3fs{modes[1], modes[2], modes[4]} * (1 / (4 * cellSize))),
          cofactor{gradient.y.cross(gradient.z), gradient.z.cross(gradient.x), gradient.x.cross(gradient.y)},
          jacobian(gradient.x.dot(cofactor.x)) {}
};

[[nodiscard]] inline Floats contract(const Mat3fs& a, const Mat3fs& b) {
    return a.x.dot(b.x) + a.y.dot(b.y) + a.z.dot(b.z);
}

/// Twice what an exactly integrated cube has; at less, the modes show around a contact.
inline constexpr float kHourglassStiffness = 2;

/// Forces on the modes, from a stress and from `hourglass` [Pa] times the hourglass modes of `modes`.
[[nodiscard]] inline CellCorners modeForces(const Mat3fs& stress, const CellCorners& modes, const Floats& hourglass,
                                            const Floats& volume, float cellSize) {
    const float quarter = 1 / (4 * cellSize);
    const Floats weight = -quarter * volume;
    const Floats bending = weight * hourglass * (quarter * 2 / 3);
    return {Vec3fs::Zero(),    weight * stress.x,  weight * stress.y,  bending * modes[3],
            weight * stress.z, bending * modes[5], bending * modes[6], bending * 0.5F * modes[7]};
}

inline constexpr float kLeastCornerJacobian = 0.25F;

/// Keeps corners from turning inside out. Adds to `forces` and to the bound `stiffness` [N/m]; returns the least
/// Jacobian.
[[nodiscard]] inline Floats penaliseCorners(const CellCorners& points, const Floats& penalty, float cellSize,
                                            CellCorners& forces, Floats& stiffness) {
    constexpr float kWarning = 0.1F;  // the bound grows over this much before the force sets in
    const float perVolume = 1 / (cellSize * cellSize * cellSize);
    const Floats gain = penalty * (perVolume / kCorners);
    Floats least = std::numeric_limits<float>::max();
#pragma GCC unroll 8
    for (int k = 0; k < kCorners; ++k) {
        const Mat3fs edges{points[k | 1] - points[k & 6], points[k | 2] - points[k & 5], points[k | 4] - points[k & 3]};
        const Vec3fs first = edges.y.cross(edges.z);
        const Floats jacobian = edges.x.dot(first) * perVolume;
        least = min(least, jacobian);
        if (!any(jacobian < kLeastCornerJacobian + kWarning)) continue;
        const Mat3fs slopes{first, edges.z.cross(edges.x), edges.x.cross(edges.y)};
        const Floats lack = max(kLeastCornerJacobian - jacobian, 0);
        const Mat3fs pushes = slopes * (gain * lack);
        forces[k | 1] += pushes.x;
        forces[k & 6] -= pushes.x;
        forces[k | 2] += pushes.y;
        forces[k & 5] -= pushes.y;
        forces[k | 4] += pushes.z;
        forces[k & 3] -= pushes.z;
        stiffness += 1.4F * clamp((kLeastCornerJacobian + kWarning - jacobian) * (1 / kWarning), 0, 1) * gain *
                     (perVolume * contract(slopes, slopes) + cellSize * lack);
    }
    return least;
}

}  // namespace sinew
