/// Assimp hands over FBX and OBJ meshes corner by corner. These recover the files' own numbering of the points, which a
/// point cache must follow to fit the model.
#pragma once

#include "engine/content/character.hpp"
#include "engine/core/files.hpp"
#include "solvers/geometry/triangle_tree.hpp"

namespace sinew {

/// A mesh's corners as Assimp delivered them.
struct LooseCorners {
    std::vector<Vec3f> positions;  ///< before the mesh is placed
    std::vector<int> vertices;     ///< their numbers among the mesh's vertices
};

/// Renumbers the points of each mesh, by mesh in `corners`. A mesh that cannot be matched keeps the order that it has.
/// A glTF's order has a point for each side of a seam, so it is restored only if `splitsSeams`.
void restorePointOrder(const Path& path, std::span<const LooseCorners> corners, bool splitsSeams, Character& character);

}  // namespace sinew
