#include "solvers/skin/skinned_surface.hpp"

namespace sinew {

BoundPoints::BoundPoints(std::span<const Vec3f> points, const Weights& allWeights, std::span<const Vec3f> centres,
                         std::span<const int> which)
    : size(count(which)), weights(allWeights, centres, which) {
    for (int b = 0; b < blocksFor(size); ++b)
        rest.push_back(Vec3fs::of([&](int lane) { return points[which[std::min(b * kBlock + lane, size - 1)]]; }));
}

void BoundPoints::skin(const CentredSkinning& skinning, std::vector<Vec3f>& points,
                       std::vector<Quatf>& rotations) const {
    points.resize(size);
    rotations.resize(size);
    const auto skinBlock = [&](int b) {
        const CentredSkinning::Skinned skinned = skinning.skin(weights, b, rest[b]);
        setBlock(points, b, skinned.position);
        setBlock(rotations, b, skinned.rotation);
    };
#pragma omp parallel
    parallelFor(count(rest), skinBlock, false);
}

void SkinnedSurface::set(const BoundPoints& bound, const TriangleFans& fans, const CentredSkinning& skinning) {
    const int blocks = count(bound.rest);
    points.resize(blocks);
    normals.resize(blocks);
    rotations.resize(blocks);
#pragma omp parallel
    {
        parallelFor(blocks, [&](int b) {
            const CentredSkinning::Skinned skinned = skinning.skin(bound.weights, b, bound.rest[b]);
            points.setBlock(b, skinned.position);
            rotations[b] = skinned.rotation;
        });
        const auto findNormals = [&](int b) { normals.setBlock(b, fans.areaNormals(points, b).normalized()); };
        parallelFor(blocks, findNormals, false);
    }
}

}  // namespace sinew
