#pragma once

#include "solvers/ragged.hpp"

namespace sinew {

struct Influence {
    int joint;
    float weight;

    bool operator==(const Influence&) const = default;
};
using Weights = Ragged<Influence>;  ///< each row sums to 1

/// `row` is not empty. `Values` holds numbers or vectors.
template <class Values>
[[nodiscard]] auto weightedSum(std::span<const Influence> row, const Values& values) {
    std::remove_cvref_t<decltype(values[0])> sum = row[0].weight * values[row[0].joint];
    for (const auto& [index, weight] : row.subspan(1)) sum += weight * values[index];
    return sum;
}

/// The way back from an interpolation: by source, the mean of the points that it has a part in.
[[nodiscard]] Weights meansOver(const Weights& interpolation, std::span<const float> areas, int sourceCount);

}  // namespace sinew
