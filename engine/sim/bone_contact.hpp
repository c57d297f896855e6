/// Skin against the bones' meshes. Bones are rigid, so a point is taken into each one's bind pose to search its tree.
#pragma once

#include "engine/sim/skin_rig.hpp"

namespace sinew {

class BoneContact {
public:
    BoneContact(const Figure& figure, const Anatomy& anatomy, const SkinRig& rig);

    /// The deepest contact of a free point at `position`, as seen from there. `placements` are by bone.
    [[nodiscard]] ClothContact touch(int point, std::span<const Rigid> placements, const Vec3f& position,
                                     const Vec3f& normal) const;

    /// To the nearest bone at rest, if one is within reach; else that reach [m].
    [[nodiscard]] float restDistance(int point) const { return restDistances_[point]; }

private:
    struct Near {
        int bone;
        float clearance;  ///< [m]
    };
    std::vector<TriangleTree> trees_;
    std::vector<Box3f> bounds_;
    Ragged<Near> near_;
    std::vector<float> restDistances_;
    float reach_;
};

}  // namespace sinew
