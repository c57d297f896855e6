#include "solvers/skin/bone_distance.hpp"

namespace sinew {

std::vector<float> boneDistances(std::span<const Vec3f> points, std::span<const PlacedBone> bones, float reach,
                                 std::span<const float> weights) {
    std::vector<std::pair<Mat3f, Vec3f>> toBones;
    std::vector<Vec4f> spheres;  // within reach of each bone: the centre, and the radius squared
    for (const auto& [field, placement] : bones) {
        const Rigid back = placement.inverse();
        toBones.emplace_back(back.rotation.matrix().cast<float>(), back.translation.cast<float>());
        spheres.emplace_back() << (placement * field.bounds().center().cast<double>()).cast<float>(),
            std::pow(field.bounds().diagonal().norm() / 2 + reach, 2.0F);
    }
    std::vector<float> distances(points.size(), reach);
    const auto measureBlock = [&](int block) {
        const Floats::Mask isAsked = weights.empty() ? pointsOf(block) < count(points) : blockOf(weights, block) > 0;
        if (!any(isAsked)) return;
        const Vec3fs place = blockOf(points, block);
        Floats nearest = reach;
        for (int b = 0; b < count(bones); ++b) {
            if (!any(isAsked & ((place - Vec3fs::all(spheres[b].head<3>())).squaredNorm() < spheres[b].w()))) continue;
            const Vec3fs local = Mat3fs::all(toBones[b].first) * place + Vec3fs::all(toBones[b].second);
            const Box3f& box = bones[b].field.bounds();
            const Floats outside = squaredGap(local, local, Vec3fs::all(box.min()), Vec3fs::all(box.max()));
            if (any(isAsked & (outside < reach * reach))) nearest = min(nearest, bones[b].field.at(local));
        }
        setBlock(distances, block, nearest);
    };
#pragma omp parallel if (!bones.empty())
    parallelFor(blocksFor(count(points)), measureBlock, false);
    return distances;
}

}  // namespace sinew
