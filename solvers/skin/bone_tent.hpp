/// What covers a flat bone hangs from its rim as a tent does, so the bone's outline shows, and slides with it.
#pragma once

#include "solvers/geometry/mesh_geometry.hpp"

namespace sinew {

class BoneTent {
public:
    /// In metres.
    struct Shape {
        float step;   ///< the height that the skin climbs at the rim
        float rim;    ///< half of the width over which it does
        float reach;  ///< skin that is farther over the bone's plane, or would have to slide farther, is not lifted
        /// The bone dives under other flesh towards this point, and shows in full only `rootReach` from it.
        Vec3f root = Vec3f::Zero();
        float rootReach = 0;
    };

    /// All is at rest. The outline is the convex one of `bone`, in the plane that fits it best.
    BoneTent(std::span<const Vec3f> bone, const Shape& shape, std::span<const Vec3f> skin,
             std::span<const Vec3f> normals);

    /// The points of the skin that it can lift.
    [[nodiscard]] std::span<const int> points() const { return points_; }
    /// A crest inside the rim and a hollow outside it, which cancel [m]. `place` is in the bone's frame of rest.
    [[nodiscard]] float heightAt(const Vec3f& place) const;

private:
    static constexpr int kSides = 24;
    using BySide = Eigen::Array<float, kSides, 1>;

    /// How far a place lies outside the outline, seen along the normal [m].
    [[nodiscard]] float outside(const Vec3f& place) const;

    Shape shape_;
    Vec3f centre_, normal_;
    Eigen::Matrix<float, kSides, 3> sideNormals_;
    BySide sideLevels_;
    std::vector<int> points_;
};

}  // namespace sinew
