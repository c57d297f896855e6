/// Least-squares smoothing of a series in time.
#pragma once

#include "solvers/math.hpp"

namespace sinew {

/// The x that makes the sum of holds[f] |x[f]|^2 - 2 loads[f] x[f] + ties[f] |x[f] - x[f - 1]|^2 least. A load is a
/// hold times the value that is wanted there. ties[0] is not used. The equations are tridiagonal.
template <class Value>
[[nodiscard]] std::vector<Value> solveSeries(std::vector<Value> loads, std::vector<double> holds,
                                             std::span<const double> ties) {
    for (int f = 1; f < count(loads); ++f) {
        holds[f - 1] += ties[f];
        holds[f] += ties[f] - ties[f] * ties[f] / holds[f - 1];
        loads[f] += ties[f] / holds[f - 1] * loads[f - 1];
    }
    for (int f = count(loads) - 1; f >= 0; --f) {
        if (f + 1 < count(loads)) loads[f] += ties[f + 1] * loads[f + 1];
        loads[f] /= holds[f];
    }
    return loads;
}

}  // namespace sinew
