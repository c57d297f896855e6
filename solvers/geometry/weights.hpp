#pragma once

#include "solvers/ragged.hpp"

namespace sinew {

struct Influence {
    int joint;
    float weight;

    bool operator==(const Influence&) const = default;
};
using Weights = Ragged<Influence>;  ///< each row sums to 1

}  // namespace sinew
