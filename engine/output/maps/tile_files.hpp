/// Finds the images that a pattern with #### or <UDIM> names.
#pragma once

#include <map>

#include "engine/core/files.hpp"

namespace sinew {

[[nodiscard]] inline bool isExr(const Path& path) { return extensionOf(path) == ".exr"; }

/// The frames and tiles for which a pattern names a file, rising. Frame 1 and tile 1001 stand for a missing mark.
[[nodiscard]] std::map<int, std::vector<int>> tilesOnDiskByFrame(const Path& pattern);
/// The first file that a pattern names; else the pattern, for a reader to refuse.
[[nodiscard]] Path firstFileOf(const Path& pattern);
/// Empty if that tile is missing from a set that has others.
[[nodiscard]] Path fileOfTile(const Path& pattern, int tile);

}  // namespace sinew
