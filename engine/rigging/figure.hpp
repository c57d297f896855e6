#pragma once

#include "engine/rigging/skinning/deform_joints.hpp"
#include "solvers/geometry/triangle_tree.hpp"
#include "solvers/skin/centred_skinning.hpp"

namespace sinew {

/// By point. Small separate pieces, such as eyes, teeth and buttons, are not skin.
[[nodiscard]] std::vector<bool> findSkin(const TriangleMesh& surface);
[[nodiscard]] std::vector<int> trianglesOn(const TriangleMesh& surface, const std::vector<bool>& points);
[[nodiscard]] TriangleMesh subMesh(const TriangleMesh& surface, std::span<const int> triangles);

/// A character with what is known of its build.
struct Figure {
    explicit Figure(Character source);

    Character character;
    const Species* species = &humanSpecies();
    Humanoid humanoid;
    DeformJoints deformJoints;
    Ragged<int> neighbours;
    std::vector<bool> isSkin;
    std::vector<int> skinTriangles;  ///< of the character's surface, in the order of `skin`
    TriangleTree skin;
    /// The character's weights over deform joints, with twist spread along the limbs.
    Weights weights;
    std::vector<Vec3f> centres;  ///< of rotation, by point
    BlockWeights blockWeights;   ///< both of those
    /// Against an adult human, for the lengths that should grow with the figure.
    double size = 1;

    [[nodiscard]] const Vec3& jointPosition(int joint) const { return character.skeleton[joint].position(); }
};

}  // namespace sinew
