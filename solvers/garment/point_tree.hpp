/// Finds the points near a whole block of others at once.
#pragma once

#include "solvers/geometry/block_mesh.hpp"

namespace sinew {

/// Reorders `indices` so that runs of 8, 64, 512 and so on lie close together and face alike. `places` and `normals`
/// are by index.
void sortForPointTree(std::span<int> indices, std::span<const Vec3f> places, std::span<const Vec3f> normals);

/// The box around the points, and `margin` [m] more.
[[nodiscard]] Box3f regionAround(std::span<const Vec3fs> points, float margin);

/// Boxes around runs of points that sortForPointTree() has ordered. It is quick enough to make anew for every search.
class PointTree {
public:
    /// Each of its points reaches `radii` [m] out.
    void fit(std::span<const Vec3fs> points, std::span<const Floats> radii);

    /// The points whose boxes meet the box around `places` and their `radii`. A negative radius looks for nothing. The
    /// list lasts until the thread's next search.
    [[nodiscard]] std::span<const int> findNear(const Vec3fs& places, const Floats& radii) const;

private:
    struct Boxes {
        Vec3fs lows, highs;
    };

    std::vector<std::vector<Boxes>> levels_;  ///< the first is around single points, and the last has one block
};

}  // namespace sinew
