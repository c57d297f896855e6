#include "engine/output/maps/tile_files.hpp"

namespace sinew {

Path firstFileOf(const Path& pattern) {
    const auto found = PathPattern(pattern).tilesOnDisk();
    return found.empty() ? pattern : PathPattern(pattern).at(found.begin()->first, found.begin()->second[0]);
}

Path fileOfTile(const Path& pattern, int tile) {
    if (!PathPattern(pattern).hasTile()) return pattern;
    Path file = PathPattern(pattern).at(1, tile);
    if (std::error_code fault; !std::filesystem::exists(file, fault) && !PathPattern(pattern).tilesOnDisk().empty())
        return {};
    return file;
}

}  // namespace sinew
