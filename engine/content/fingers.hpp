#pragma once

#include "engine/content/skeleton.hpp"

namespace sinew {

/// Each digit is a chain of at least two joints, which may end in a tip.
struct Fingers {
    std::vector<int> thumb;                ///< from its base; empty if there is none
    std::vector<std::vector<int>> others;  ///< from their knuckles, and from the thumb's side of the hand
};

/// By the branching below `wrist` and the bones' lengths. A name settles which is the thumb.
[[nodiscard]] Fingers findFingers(const Skeleton& skeleton, int wrist);

}  // namespace sinew
