#include "engine/rigging/skinning/rotation_centres.hpp"

#include <map>
#include <numeric>

#include "engine/content/joint_segments.hpp"
#include "solvers/geometry/decimation.hpp"
#include "solvers/geometry/surface_blur.hpp"

namespace sinew {
namespace {

constexpr int kWeightBins = 20;

/// The skin that two deform joints share, sorted by its two weights.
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
    constexpr float kSmoothingWidth = 0.015F;  // of the root of the skin's area: 20 mm on an adult
    constexpr float kLikeness = 0.1F;          // the paper's sigma
    constexpr float kFlatSpacing = 16;
    // Points that only cut an edge are left out, so that the centres do not depend on them.
    const std::vector<float> ownAreas = pointAreas(skin.points, skin.triangles);
    const float width = kSmoothingWidth * std::sqrt(std::reduce(ownAreas.begin(), ownAreas.end()));
    const Decimated even = decimate(skin, std::vector(skin.points.size(), width / 8), kFlatSpacing);
    const std::vector<float> areas = pointAreas(even.mesh.points, even.mesh.triangles);
    std::map<std::pair<int, int>, SharedSkin> shared;
    for (int p = 0; p < count(areas); ++p) {
        visitPairs(weights[even.sources[p]], [&](std::pair<int, int> deformJoints, const Vec2f& both) {
            const Eigen::Vector2i bin = (both * kWeightBins).cast<int>();
            shared[deformJoints].bins.try_emplace({bin.x(), bin.y()}, Eigen::Vector4f::Zero()).first->second +=
                areas[p] * both.prod() * even.mesh.points[p].homogeneous().eval();
        });
    }
    for (auto& [deformJoints, part] : shared)
        for (const auto& [bin, sum] : part.bins)
            part.list.emplace_back((Eigen::Vector2i(bin.first, bin.second).cast<float>().array() + 0.5F) / kWeightBins,
                                   sum);

    const JointSegments segments(skeleton);
    const auto centreOf = [&](int p) -> Vec3f {
        Eigen::Vector4f total = Eigen::Vector4f::Zero();
        visitPairs(weights[p], [&](std::pair<int, int> deformJoints, const Vec2f& own) {
            const auto part = shared.find(deformJoints);
            if (part == shared.end()) return;
            for (const auto& [other, sum] : part->second.list) {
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
        if (weights[p].empty()) return skin.points[p];
        return total.w() > 0 ? mix(onBones, Vec3f(total.hnormalized()), smoothstep(0.0F, 0.15F, mixed)) : onBones;
    };
    std::vector<Vec3f> found(areas.size());
#pragma omp parallel for schedule(dynamic, 256)
    for (int p = 0; p < count(found); ++p) found[p] = centreOf(even.sources[p]);
    // Likeness changes abruptly where a third bone comes in, which would leave a ridge.
    found = SurfaceBlur(even.mesh, width).blurred(std::move(found));
    std::vector<Vec3f> centres(skin.points.size());
#pragma omp parallel for schedule(dynamic, 256)
    for (int p = 0; p < count(centres); ++p)
        centres[p] = even.interpolation[p].empty() ? centreOf(p) : weightedSum(even.interpolation[p], found);
    return centres;
}

}  // namespace sinew
