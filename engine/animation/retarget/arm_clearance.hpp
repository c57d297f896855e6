#pragma once

#include <functional>

#include "engine/rigging/figure/figure.hpp"

namespace sinew {

/// A character of a wider build than the performer's would have its arms inside its trunk or thighs. Each shoulder and
/// elbow turns by the least that leaves the flesh about a centimetre to press, and eases into and out of that.
class ArmClearance {
public:
    /// The takes run between `takeBounds`, the last of which is the count of frames. Threads call `poseAt` together.
    ArmClearance(const Figure& figure, const std::function<Pose(int)>& poseAt, double frameTime,
                 std::span<const int> takeBounds);

    /// `pose` is what `poseAt` gave for `frame`.
    void apply(int frame, Pose& pose) const;

private:
    Skeleton skeleton_;
    Tetrapod humanoid_;
    std::array<Vec3, 2> hinges_;  ///< of the elbows, in the bind pose
    /// By frame: the shoulder's rotation vector in the chest's frame, then the elbow's added bend [rad].
    std::array<std::vector<Eigen::Vector4d>, 2> turns_;
};

}  // namespace sinew
