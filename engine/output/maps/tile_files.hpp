/// Finds the images that a pattern with #### or <UDIM> names.
#pragma once

#include "engine/core/files.hpp"

namespace sinew {

[[nodiscard]] inline bool isExr(const Path& path) { return extensionOf(path) == ".exr"; }

/// The first file that a pattern names; else the pattern, for a reader to refuse.
[[nodiscard]] Path firstFileOf(const Path& pattern);
/// Empty if that tile is missing from a set that has others.
[[nodiscard]] Path fileOfTile(const Path& pattern, int tile);

}  // namespace sinew
