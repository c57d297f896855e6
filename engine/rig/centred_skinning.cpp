#include "engine/rig/centred_skinning.hpp"

#include <map>

#include "engine/rig/joint_segments.hpp"

namespace sinew {
namespace {

constexpr int kWeightBins = 20;

/// The skin that two carriers share, sorted by its two weights.
struct SharedSkin {
    using Key = std::pair<int, int>;
    std::map<Key, Eigen::Vector4f> bins;  ///< the sum of area times both weights times (position, 1)
    std::vector<std::pair<Vec2f, Eigen::Vector4f>> list;
};

template <class Visit>
void visitPairs(std::span<const Influence> influences, const Visit& visit) {
    for (const Influence& a : influences)
        for (const Influence& b : influences)
            if (a.joint < b.joint) visit(std::pair(a.joint, b.joint), Vec2f(a.weight, b.weight));
}

}  // namespace

std::vector<Vec3f> rotationCentres(const TriangleMesh& skin, const Weights& weights, const Skeleton& skeleton) {
    constexpr int kSmoothings = 4;
    constexpr float kLikeness = 0.1F;  // the paper's sigma
    const std::vector<float> areas = pointAreas(skin.points, skin.triangles);
    std::map<std::pair<int, int>, SharedSkin> shared;
    for (int p = 0; p < weights.size(); ++p) {
        visitPairs(weights[p], [&](std::pair<int, int> carriers, const Vec2f& both) {
            const Eigen::Vector2i bin = (both * kWeightBins).cast<int>();
            shared[carriers].bins.try_emplace({bin.x(), bin.y()}, Eigen::Vector4f::Zero()).first->second +=
                areas[p] * both.prod() * skin.points[p].homogeneous().eval();
        });
    }
    for (auto& [carriers, part] : shared)
        for (const auto& [bin, sum] : part.bins)
            part.list.emplace_back((Eigen::Vector2i(bin.first, bin.second).cast<float>().array() + 0.5F) / kWeightBins,
                                   sum);

    std::vector<Vec3f> centres = skin.points;
    const JointSegments segments(skeleton);
#pragma omp parallel for schedule(dynamic, 256)
    for (int p = 0; p < weights.size(); ++p) {
        Eigen::Vector4f total = Eigen::Vector4f::Zero();
        visitPairs(weights[p], [&](std::pair<int, int> carriers, const Vec2f& own) {
            for (const auto& [other, sum] : shared.at(carriers).list) {
                const float unlike = (own.x() * other.y() - own.y() * other.x()) / kLikeness;
                total += own.prod() * std::exp(-std::min(unlike * unlike, 30.0F)) * sum;
            }
        });
        // A point that one bone carries turns about that bone, as when its twist is spread.
        float mixed = 1;
        Vec3f onBones = Vec3f::Zero();
        for (const auto& [joint, weight] : weights[p]) {
            onBones += weight * segments.nearest(joint, skin.points[p].cast<double>()).cast<float>();
            mixed -= weight * weight;
        }
        if (weights[p].empty()) continue;
        centres[p] = total.w() > 0 ? mix(onBones, Vec3f(total.hnormalized()), smoothstep(0.0F, 0.15F, mixed)) : onBones;
    }
    // Likeness changes abruptly where a third bone comes in, which would leave a ridge.
    const Ragged<int> neighbours = pointNeighbours(count(centres), skin.triangles);
    for (int pass = 0; pass < kSmoothings; ++pass) {
        const std::vector<Vec3f> before = centres;
        for (int p = 0; p < weights.size(); ++p) {
            for (const int other : neighbours[p]) centres[p] += before[other];
            centres[p] /= static_cast<float>(1 + neighbours[p].size());
        }
    }
    return centres;
}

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
                const auto same = std::ranges::find(row, joint, &Share::carrier);
                Floats& sum = (same == row.end() ? row.emplace_back(Share{joint, 0}) : *same).weight;
                sum.set(lane, sum[lane] + weight);
            }
        }
        shares.push(row);
    }
}

void CentredSkinning::set(std::span<const Rigid> pose, const Vec3& origin) {
    carriers_.assign(1, {Quatf::Identity(), Mat3f::Identity(), -origin.cast<float>()});
    for (const Rigid& carrier : pose)
        carriers_.push_back({carrier.rotation.cast<float>(), carrier.rotation.matrix().cast<float>(),
                             (carrier.translation - origin).cast<float>()});
}

}  // namespace sinew
