/// Points as the skeleton alone moves them.
#pragma once

#include "solvers/geometry/block_mesh.hpp"
#include "solvers/skin/centred_skinning.hpp"

namespace sinew {

/// Points at rest, ready to be skinned.
struct BoundPoints {
    BoundPoints() = default;
    /// `which` picks from all three, in its order.
    BoundPoints(std::span<const Vec3f> points, const Weights& allWeights, std::span<const Vec3f> centres,
                std::span<const int> which);

    /// Each is resized to the points.
    void skin(const CentredSkinning& skinning, std::vector<Vec3f>& points, std::vector<Quatf>& rotations) const;

    int size = 0;
    BlockWeights weights;
    std::vector<Vec3fs> rest;
};

struct SkinnedSurface {
    void set(const BoundPoints& bound, const TriangleFans& fans, const CentredSkinning& skinning);

    PointField points;
    PointField normals;
    std::vector<Quatfs> rotations;
};

}  // namespace sinew
