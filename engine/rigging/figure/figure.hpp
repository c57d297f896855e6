#pragma once

#include <memory>

#include "engine/rigging/roles/mesh_pieces.hpp"
#include "engine/rigging/skinning/deform_joints.hpp"
#include "solvers/geometry/triangle_tree.hpp"
#include "solvers/skin/centred_skinning.hpp"

namespace sinew {

class Followers;

/// By point, for a surface without roles: all but small separate pieces, such as eyes, teeth and buttons.
[[nodiscard]] std::vector<bool> findSkin(const TriangleMesh& surface);
[[nodiscard]] std::vector<int> trianglesOn(const TriangleMesh& surface, const std::vector<bool>& points);
[[nodiscard]] TriangleMesh subMesh(const TriangleMesh& surface, std::span<const int> triangles);

/// A character with what is known of its build.
struct Figure {
    explicit Figure(Character source, std::span<const RoleAssignment> roles = {});

    Character character;
    Tetrapod tetrapod;
    const Species* species;
    std::array<std::map<std::string, Vec3>, 2> landmarks;  ///< by Side, as findLandmarks() gives them
    DeformJoints deformJoints;
    Ragged<int> neighbours;
    std::vector<MeshPiece> pieces;
    std::vector<int> skinTriangles;  ///< of the pieces whose role is skin, in the order of `skin`
    std::vector<bool> isSkin;        ///< by point
    TriangleTree skin;               ///< may be open, and in several pieces
    std::shared_ptr<const Followers> followers;
    /// The character's weights over deform joints, with twist spread along the limbs.
    Weights weights;
    std::vector<Vec3f> centres;  ///< of rotation, by point
    BlockWeights blockWeights;   ///< both of those
    /// Against an adult human, for the lengths that should grow with the figure.
    double size = 1;

    [[nodiscard]] const Vec3& jointPosition(int joint) const { return character.skeleton[joint].position(); }
};

}  // namespace sinew
