/// Skinning about centres of rotation (Le and Hodgins, "Real-time Skeletal Skinning with Optimized Centers of
/// Rotation", 2016). Points of like weights turn rigidly about their common centre, which is skinned linearly. Joints
/// then neither collapse, as under linear skinning, nor balloon, as under dual quaternions.
#pragma once

#include "solvers/geometry/weights.hpp"
#include "solvers/simd/blocks.hpp"

namespace sinew {

/// Weights and centres by block of points.
struct BlockWeights {
    struct Share {
        int deformJoint;  ///< -1 for points that have none, and stay where they are
        Floats weight;
    };

    BlockWeights() = default;
    /// For `points`, in their order. The heaviest influence of each comes first.
    BlockWeights(const Weights& weights, std::span<const Vec3f> allCentres, std::span<const int> points);

    Ragged<Share> shares;
    std::vector<Ints> heaviest;
    std::vector<Vec3fs> centres;
};

class CentredSkinning {
public:
    struct Skinned {
        Vec3fs position;  ///< relative to the origin
        Quatfs rotation;
    };

    void set(std::span<const Rigid> pose, const Vec3& origin);

    [[nodiscard]] Vec3fs skinLinearly(const BlockWeights& weights, int block, const Vec3fs& points) const {
        Vec3fs sum = Vec3fs::Zero();
        for (const auto& [deformJoint, weight] : weights.shares[block]) {
            const DeformJoint& own = deformJoints_[deformJoint + 1];
            sum += weight * (Mat3fs::all(own.matrix) * points + Vec3fs::all(own.translation));
        }
        return sum;
    }

    [[nodiscard]] Skinned skin(const BlockWeights& weights, int block, const Vec3fs& points) const {
        const Vec4fs first = gatherFours(
            [&](int lane) { return deformJoints_[weights.heaviest[block][lane] + 1].rotation.coeffs().data(); });
        Quatfs sum{Vec3fs::Zero(), 0};
        for (const auto& [deformJoint, weight] : weights.shares[block]) {
            const Quatfs own = Quatfs::all(deformJoints_[deformJoint + 1].rotation);
            // Signs that follow the hierarchy are kept, or the crotch would snap as the thighs pass half a turn apart.
            sum = sum + own * withSignOf(weight, own.dot({first.xyz, first.w}) + 0.5F);
        }
        const Quatfs rotation = sum.normalized();
        const Vec3fs& centre = weights.centres[block];
        return {skinLinearly(weights, block, centre) + rotation * (points - centre), rotation};
    }

    /// Every point, once `deltas` are added to it in the bind pose.
    [[nodiscard]] std::vector<Vec3f> skin(const BlockWeights& weights, std::span<const Vec3f> points,
                                          std::span<const Vec3f> deltas) const;
    [[nodiscard]] Quatf rotationAt(const BlockWeights& weights, int point) const;

private:
    struct DeformJoint {
        Quatf rotation;
        Mat3f matrix;
        Vec3f translation;
    };
    std::vector<DeformJoint> deformJoints_;  ///< after one that stands still
};

}  // namespace sinew
