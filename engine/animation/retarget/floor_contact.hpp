#pragma once

#include <functional>

#include "engine/content/character.hpp"

namespace sinew {

/// Which of `points` linear skinning puts lowest.
[[nodiscard]] int lowestSkinnedPoint(const Character& character, const Pose& pose, std::span<const int> points);

/// How far to raise each frame [m] so that the figure stands on y = 0. Proportions differ from the performer's, so the
/// lift follows the lowest point of the skin while that point is planted, and glides between such moments.
[[nodiscard]] std::vector<double> floorLifts(const Character& character, const std::function<Pose(int)>& poseAt,
                                             int frameCount, double frameTime, std::span<const int> takeStarts);

}  // namespace sinew
