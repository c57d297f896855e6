/// Which points of the surface are simulated, as a cloth.
#pragma once

#include "engine/rigging/figure/figure.hpp"
#include "solvers/skin/sliding_skin.hpp"

namespace sinew {

struct SkinRig {
    explicit SkinRig(const Figure& figure);

    [[nodiscard]] int freeCount() const { return sheet.cloth.freeCount; }

    /// By surface point. It fades to 0 towards the parts that follow the animation, such as head, hands and feet.
    std::vector<float> freedom;
    /// The surface point of each cloth point: the free ones, with neighbours together, then the held ones around them.
    std::vector<int> points;
    TriangleMesh rest;
    SkinSheet sheet;
    BoundPoints bound;
};

}  // namespace sinew
