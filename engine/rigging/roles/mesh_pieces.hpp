/// A character's meshes, cut into their connected pieces, each with its role.
#pragma once

#include "engine/content/character.hpp"
#include "engine/content/tetrapod.hpp"
#include "engine/scene/mesh_roles.hpp"

namespace sinew {

struct MeshPiece {
    int mesh = 0;
    std::string name;  ///< the mesh's and a number, from "costume#1" for its largest piece
    int shell = 0;     ///< pieces of several meshes that are welded together share one
    std::vector<int> triangles;
    float area = 0;  ///< [m^2]
    MeshRole role = MeshRole::Skin;
    bool isGuessed = true;

    /// Whether it moves with the skin beneath it.
    [[nodiscard]] bool isWorn() const {
        return role != MeshRole::Skin && role != MeshRole::Rigid && role != MeshRole::Ignore;
    }
};

/// Mesh by mesh. Roles are guessed where none is assigned. Throws if an assignment names nothing, or leaves no skin.
[[nodiscard]] std::vector<MeshPiece> findPieces(const Character& character, const Tetrapod& tetrapod,
                                                std::span<const RoleAssignment> roles);

/// The role of a mesh as a whole: skin if any piece is, and otherwise that of its largest piece.
[[nodiscard]] MeshRole roleOfMesh(std::span<const MeshPiece> pieces, int mesh);
[[nodiscard]] bool hasMixedRoles(std::span<const MeshPiece> pieces, int mesh);

/// In rising order.
[[nodiscard]] std::vector<int> skinTrianglesOf(std::span<const MeshPiece> pieces);

}  // namespace sinew
