/// Skin against the bones' meshes. Bones are rigid, so a point is taken into each one's bind pose to search its tree.
#pragma once

#include "engine/rigging/skin/skin_rig.hpp"

namespace sinew {

class BoneContact {
public:
    BoneContact(const Figure& figure, const Anatomy& anatomy, const SkinRig& rig);

    /// The face of a bone that each point is nearest to pressing on, moved out by the skin's cover, in the bind pose.
    struct Faces {
        Ints bone = -1;
        Vec3fs point = Vec3fs::Zero();
        Vec3fs normal = Vec3fs::Zero();

        /// As seen from points of skin at `position`. `placements` are by bone.
        [[nodiscard]] ClothContact contact(const Placements& placements, const Vec3fs& position,
                                           const Vec3fs& skinNormal) const;
    };

    /// For the `wanted` points of a block. The faces serve for as long as the points slide little, such as a frame.
    [[nodiscard]] Faces find(int block, const Floats::Mask& wanted, const Placements& placements,
                             const Vec3fs& position, const Vec3fs& skinNormal) const;

    /// To the nearest bone at rest, if one is within reach; else that reach [m].
    [[nodiscard]] float restDistance(int point) const { return restDistances_[point]; }

private:
    static constexpr int kMostBones = 3;
    struct Near {
        Ints bone = -1;
        Floats clearance = 0;  ///< [m]
    };
    std::vector<TriangleTree> trees_;
    std::vector<std::array<Near, kMostBones>> near_;  ///< by block
    std::vector<float> restDistances_;
    float reach_;
};

}  // namespace sinew
