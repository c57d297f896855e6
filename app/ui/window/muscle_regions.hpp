#pragma once

#include "engine/rigging/body.hpp"

namespace sinew {

/// From head to foot, in the words of a director's note.
inline constexpr std::array kMuscleRegions{
    "neck and head", "chest and belly", "back", "upper arm", "forearm", "thigh", "calf", "shin", "body"};

/// Where the belly of that muscle lies.
[[nodiscard]] int regionOf(const Body& body, int number);

}  // namespace sinew
