/// A TD's own bones or muscles: a file with a mesh for each.
#pragma once

#include "engine/content/character.hpp"
#include "engine/core/error.hpp"
#include "engine/core/files.hpp"

namespace sinew {

struct ModelledPart {
    std::string name;   ///< unique in its file
    TriangleMesh mesh;  ///< in the character's space, facing outward
    Polygons polygons;
};

/// Names each mesh that cannot be used, with the reason, and leaves it out. Throws if that leaves none.
[[nodiscard]] std::vector<ModelledPart> readParts(const Path& path, const Character& character, const Warn& warn);

}  // namespace sinew
