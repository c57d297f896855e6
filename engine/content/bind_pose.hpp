/// The skeleton within an asset's nodes, and the pose in which its skins were bound.
#pragma once

#include "engine/content/asset.hpp"

namespace sinew {

struct BindPose {
    /// The nodes may have been saved in any pose, so the bind pose comes from the skins.
    explicit BindPose(const Asset& asset);

    std::vector<Affine> world;       ///< by node; each has an inverse
    std::vector<int> joints;         ///< by node: its own, or else that of the nearest joint above it, or -1
    std::vector<int> jointNodes;     ///< by joint
    std::vector<Affine> placements;  ///< by mesh: from its points to world space
    Skeleton skeleton;

private:
    void bindSkins(const Asset& asset, std::span<const Affine> saved, std::vector<bool>& isBound);
    void collectSkeleton(const Asset& asset, const std::vector<bool>& isBound);
};

/// Whether two transforms agree to a thousandth, for what lies within `reach` of the origin that they take points from.
[[nodiscard]] bool placeAlike(const Affine& a, const Affine& b, double reach);

/// How far the farthest of a mesh's points lies from its node.
[[nodiscard]] double reachOf(const AssetMesh& mesh);

}  // namespace sinew
