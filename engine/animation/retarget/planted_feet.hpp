#pragma once

#include "engine/animation/retarget/retarget.hpp"

namespace sinew {

/// Legs of other proportions than the performer's slide their feet when they copy the same angles. While a foot is down
/// it moves only as the performer's does, and the knee and hip make up the difference.
class PlantedFeet {
public:
    /// The takes run between `takeBounds`, the last of which is the count of frames.
    PlantedFeet(const Retarget& retarget, const BvhClip& clip, std::span<const int> takeBounds);

    /// `pose` is what the retarget gives at `frame`.
    void apply(int frame, Pose& pose) const;

private:
    Skeleton skeleton_;
    std::array<Limb, 2> legs_;
    std::array<std::vector<Vec3>, 2> shifts_;  ///< of each ankle, by frame [m]
};

}  // namespace sinew
