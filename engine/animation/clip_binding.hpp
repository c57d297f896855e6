/// Which of an asset's nodes and channels move which of a character's joints, rigid meshes and shapes.
#pragma once

#include "engine/content/bind_pose.hpp"

namespace sinew {

struct NodeBinding {
    int node = -1;                         ///< -1 if the asset lacks it
    Affine fromBind = Affine::Identity();  ///< from the character's bind pose to the node's own space
};

struct ClipBinding {
    FileSpace space;                  ///< of the asset
    std::vector<NodeBinding> joints;  ///< by joint
    std::vector<NodeBinding> meshes;  ///< by mesh; only those without weights have one

    /// What takes the bind pose to where the node has carried it. `world` is by node.
    [[nodiscard]] Affine carried(const NodeBinding& part, std::span<const Affine> world) const;
};

/// Succeeds if the asset is the character's own file, or has its joints by name and offset, or if the character has no
/// joints. `toYUp` overrides the axes that the asset declares.
[[nodiscard]] std::optional<ClipBinding> bindClip(const Asset& asset, const AssetTake& take, const Character& character,
                                                  const std::optional<Mat3>& toYUp);

struct ChannelBinding {
    int shape;
    int part;
    int channel;
};

/// Those that the take keys. They pair by the shape's name, and by the mesh's where the asset has that too.
[[nodiscard]] std::vector<ChannelBinding> bindChannels(const Asset& asset, const AssetTake& take,
                                                       const Character& character);

}  // namespace sinew
