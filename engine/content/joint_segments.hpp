/// The stretch of the skeleton that each joint carries, for finding the joint that a point belongs to.
#pragma once

#include "engine/content/skeleton.hpp"
#include "solvers/geometry/weights.hpp"

namespace sinew {

class JointSegments {
public:
    /// A segment runs to each child. A last joint's goes on the way it came, for half its parent's length.
    explicit JointSegments(const Skeleton& skeleton);

    /// The same, but a last joint's runs through the middle of the `points` that it carries, and nearly as far again.
    JointSegments(const Skeleton& skeleton, std::span<const Vec3f> points, const Weights& weights);

    [[nodiscard]] Vec3 nearest(int joint, const Vec3& point) const;
    [[nodiscard]] double distance(int joint, const Vec3& point) const { return (nearest(joint, point) - point).norm(); }

    [[nodiscard]] const Vec3& start(int joint) const { return starts_[joint]; }
    [[nodiscard]] const std::vector<Vec3>& ends(int joint) const { return ends_[joint]; }

private:
    std::vector<Vec3> starts_;
    std::vector<std::vector<Vec3>> ends_;
};

}  // namespace sinew
