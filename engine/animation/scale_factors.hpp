/// Tells a change of units from a change of size.
#pragma once

#include <optional>

#include "solvers/math.hpp"

namespace sinew {

[[nodiscard]] inline double meanScale(const Mat3& linear) { return std::cbrt(std::abs(linear.determinant())); }

[[nodiscard]] inline double nearestPowerOfTen(double ratio) { return std::pow(10, std::round(std::log10(ratio))); }

/// The factor between two units of length, if `ratio` is that but for rounding.
[[nodiscard]] inline std::optional<double> unitFactor(double ratio) {
    for (const double inches : {1.0, 2.54, 1 / 2.54})
        if (const double factor = inches * nearestPowerOfTen(ratio / inches); std::abs(ratio / factor - 1) < 2e-3)
            return factor;
    return std::nullopt;
}

}  // namespace sinew
