/// Which points of the surface are cloth, and what lies under each.
#pragma once

#include "engine/rigging/skin/muscle_ties.hpp"
#include "solvers/skin/cloth.hpp"

namespace sinew {

/// The cloth's points as the bones alone carry them.
struct SkinnedSurface {
    PointField points;
    PointField normals;  ///< and the ratio of area to rest, which is negative where the skinning has folded over
    std::vector<Quatfs> rotations;
};

/// One block of the cloth, at rest.
struct SkinBlock {
    Ints points;  ///< of the surface
    Vec3fs rest;
    Vec3fs normal;
    Vec3fs restArea;     ///< as areaNormals() gives it
    Floats freedom;      ///< fades to 0 towards the head, hands and feet, which follow the animation
    Floats muscleDepth;  ///< muscleDepthOf(), blurred over a few muscles' widths [m]
};

struct SkinRig {
    SkinRig(const Figure& figure, const Anatomy& anatomy);

    TriangleMesh rest;
    Cloth cloth;
    TriangleFans fans;
    /// The surface point of each cloth point: the free ones, with neighbours together, then the held ones around them.
    std::vector<int> points;
    std::vector<SkinBlock> blocks;
    BlockWeights weights;
    std::vector<MuscleTies> ties;  ///< by block

    [[nodiscard]] Vec3f normal(int point) const { return blocks[point / kBlock].normal[point % kBlock]; }
};

/// `values`, by free point, after that many averagings with their neighbours.
[[nodiscard]] std::vector<float> blurred(const Cloth& cloth, std::vector<float> values, int passes);

/// The long bone that a deform joint belongs to, or -1 on a humanoid's trunk. On a creature it is any joint.
[[nodiscard]] int limbBoneOf(const Figure& figure, int deformJoint);

}  // namespace sinew
