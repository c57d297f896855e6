#pragma once

#include "engine/core/files.hpp"
#include "engine/rigging/figure/figure.hpp"

namespace sinew {

/// Nothing for an empty path. Throws if the mesh is a whole body in another pose than the figure's bind pose.
[[nodiscard]] std::optional<Character> readRenderMesh(const Path& path, const Figure& figure);

}  // namespace sinew
