/// Skinning about centres of rotation (Le and Hodgins, "Real-time Skeletal Skinning with Optimized Centers of
/// Rotation", 2016). Points of like weights turn rigidly about their common centre, which is skinned linearly. Joints
/// then neither collapse, as under linear skinning, nor balloon, as under dual quaternions.
#pragma once

#include "engine/rig/character.hpp"

namespace sinew {

/// By point, in the bind pose.
[[nodiscard]] std::vector<Vec3f> rotationCentres(const TriangleMesh& skin, const Weights& weights,
                                                 const Skeleton& skeleton);

class CentredSkinning {
public:
    struct Carried {
        Vec3f position;  ///< relative to the origin
        Quatf rotation;
    };

    CentredSkinning(std::span<const Rigid> pose, const Vec3& origin);

    /// The heaviest influence comes first.
    [[nodiscard]] Carried carry(std::span<const Influence> influences, const Vec3f& centre, const Vec3f& point) const;

private:
    std::vector<Eigen::Vector4f> rotations_;
    std::vector<Eigen::Matrix4f> matrices_;
};

}  // namespace sinew
