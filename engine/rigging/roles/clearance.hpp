/// Holds what is worn outside the skin beneath it. The skin is never moved.
#pragma once

#include "solvers/geometry/triangle_tree.hpp"

namespace sinew {

/// In rising order.
[[nodiscard]] std::vector<int> pointsOfTriangles(std::span<const Triangle> triangles);

class Clearance {
public:
    Clearance() = default;
    /// `worn` is over the same points as `skin`, at rest. `size` scales the lengths, as Figure's does.
    Clearance(const TriangleTree& skin, std::span<const Triangle> worn, double size);

    /// The skin that keep() reads.
    [[nodiscard]] std::span<const Triangle> coveredSkin() const { return covered_; }
    /// Pushes the worn `points` back out of skin that has moved by `displacements`, and leaves them where it has not.
    void keep(std::span<const Vec3f> displacements, std::span<Vec3f> points) const;

private:
    /// A place on a triangle.
    struct Spot {
        Triangle corners;
        Vec3f weights;

        [[nodiscard]] Vec3f of(std::span<const Vec3f> byPoint) const;
    };
    /// A place on what is worn that stays over a place on the skin.
    struct Gap {
        Spot cover;
        Spot skin;
        float height;  ///< the least, along the skin's normal [m]
    };

    void addGap(const Spot& cover, const Spot& skin, float restHeight);

    float size_ = 1;
    std::vector<Gap> gaps_;
    std::vector<int> worn_;  ///< points
    std::vector<Triangle> covered_;
};

}  // namespace sinew
