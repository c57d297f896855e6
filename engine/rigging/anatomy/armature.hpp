/// What a muscle may attach to: the bones, and the bare skeleton where a joint has none.
#pragma once

#include "engine/rigging/anatomy/bone.hpp"
#include "engine/rigging/anatomy/muscle_layout.hpp"

namespace sinew {

class Armature {
public:
    struct Touch {
        int part;
        float distance;  ///< [m]
    };

    Armature(const Figure& figure, std::span<const Bone> bones);

    [[nodiscard]] Touch nearest(const Vec3f& point) const;
    [[nodiscard]] int deformJointOf(int part) const { return parts_[part].influences[0].joint; }
    /// The deform joints from one to the other through the skeleton, both included.
    [[nodiscard]] std::vector<int> route(int from, int to) const;

    /// Attaches the fibre's ends to their nearest parts, and has the nodes between ride on those along the way.
    void attach(Fibre& fibre) const;

private:
    struct Part {
        TriangleTree tree;
        Box3f bounds;
        std::vector<Influence> influences;
    };
    [[nodiscard]] Touch nearestOf(const Vec3f& point, std::span<const int> deformJoints) const;

    const Figure& figure_;
    std::vector<Part> parts_;
};

}  // namespace sinew
