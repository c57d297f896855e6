#include "solvers/skin/centred_skinning.hpp"

namespace sinew {

BlockWeights::BlockWeights(const Weights& weights, std::span<const Vec3f> allCentres, std::span<const int> points) {
    const std::array<Influence, 1> none{{{-1, 1}}};
    std::vector<Share> row;
    for (int block = 0; block < blocksFor(count(points)); ++block) {
        row.clear();
        heaviest.emplace_back(0);
        centres.push_back(Vec3fs::Zero());
        for (int lane = 0; lane < kBlock; ++lane) {
            const int p = points[std::min(block * kBlock + lane, count(points) - 1)];
            const std::span<const Influence> influences = weights[p].empty() ? none : weights[p];
            heaviest.back().set(lane, influences[0].joint);
            centres.back().set(lane, allCentres[p]);
            for (const auto& [joint, weight] : influences) {
                const auto same = std::ranges::find(row, joint, &Share::deformJoint);
                Floats& sum = (same == row.end() ? row.emplace_back(Share{joint, 0}) : *same).weight;
                sum.set(lane, sum[lane] + weight);
            }
        }
        shares.push(row);
    }
}

void CentredSkinning::set(std::span<const Rigid> pose, const Vec3& origin) {
    deformJoints_.assign(1, {Quatf::Identity(), Mat3f::Identity(), -origin.cast<float>()});
    for (const Rigid& deformJoint : pose)
        deformJoints_.push_back({deformJoint.rotation.cast<float>(), deformJoint.rotation.matrix().cast<float>(),
                                 (deformJoint.translation - origin).cast<float>()});
}

std::vector<Vec3f> CentredSkinning::skin(const BlockWeights& weights, std::span<const Vec3f> points,
                                         std::span<const Vec3f> deltas) const {
    std::vector<Vec3f> skinned(points.size());
    const auto skinBlock = [&](int b) {
        setBlock(skinned, b, skin(weights, b, blockOf(points, b) + blockOf(deltas, b)).position);
    };
#pragma omp parallel
    parallelFor(blocksFor(count(points)), skinBlock, false);
    return skinned;
}

Quatf CentredSkinning::rotationAt(const BlockWeights& weights, int point) const {
    return skin(weights, point / kBlock, Vec3fs::Zero()).rotation[point % kBlock];
}

}  // namespace sinew
