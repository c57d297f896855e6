/// Which points of the surface are cloth, and which muscles lie under each.
#pragma once

#include "engine/anatomy/anatomy.hpp"
#include "solvers/cloth.hpp"

namespace sinew {

struct SkinTie {
    int tube = -1;
    int element = 0;         ///< where the search along the tube starts
    float restDistance = 0;  ///< the fat's thickness here [m]
    float weight = 0;
};

struct SkinRig {
    SkinRig(const Figure& figure, const Anatomy& anatomy);

    Cloth cloth;
    std::vector<int> points;  ///< the surface point of each cloth point: the free ones, then the held ones around them
    // By free point:
    std::vector<Vec3f> normals;
    std::vector<float> freedom;  ///< fades to 0 towards the head, hands and feet, which follow the animation
    std::vector<std::array<SkinTie, kContactsPerPoint>> ties;
};

}  // namespace sinew
