/// Which points of the surface are cloth, and which muscles lie under each.
#pragma once

#include "engine/anatomy/anatomy.hpp"
#include "solvers/cloth.hpp"

namespace sinew {

inline constexpr int kTiesPerPoint = 3;

struct SkinTie {
    int tube = -1;
    int element = 0;         ///< where the search along the tube starts
    float restDistance = 0;  ///< the fat's thickness here [m]
    float weight = 0;
};

/// The cloth's points as the bones alone carry them.
struct SkinnedSurface {
    std::vector<Vec3f> points;
    std::vector<Vec3f> normals;
    std::vector<Quatf> rotations;
};

struct SkinRig {
    SkinRig(const Figure& figure, const Anatomy& anatomy);

    TriangleMesh rest;
    Cloth cloth;
    std::vector<int> points;  ///< the surface point of each cloth point: the free ones, then the held ones around them
    // By free point:
    std::vector<Vec3f> normals;
    std::vector<float> freedom;  ///< fades to 0 towards the head, hands and feet, which follow the animation
    std::vector<std::array<SkinTie, kTiesPerPoint>> ties;
};

}  // namespace sinew
