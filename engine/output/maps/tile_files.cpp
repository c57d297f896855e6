#include "engine/output/maps/tile_files.hpp"

#include <algorithm>
#include <charconv>

namespace sinew {

std::map<int, std::vector<int>> tilesOnDiskByFrame(const Path& pattern) {
    const PathPattern names(pattern);
    std::map<int, std::vector<int>> found;
    std::error_code fault;
    for (const auto& entry :
         std::filesystem::directory_iterator(std::filesystem::absolute(pattern).parent_path(), fault)) {
        const std::string name = entry.path().filename().string();
        std::vector<int> frames{1};
        std::vector<int> tiles{1001};
        for (std::size_t start = 0; start < name.size(); ++start) {  // any number in the name may be either
            int number = 0;
            if (std::from_chars(&name[start], &name[name.size()], number).ec != std::errc()) continue;
            if (names.hasFrame()) frames.push_back(number);
            if (names.hasTile() && number > 1001 && number <= 2000) tiles.push_back(number);
        }
        for (const int frame : frames)
            for (const int tile : tiles)
                if (names.at(frame, tile).filename() == name) found[frame].push_back(tile);
    }
    for (auto& [frame, tiles] : found) {
        std::ranges::sort(tiles);
        tiles.erase(std::unique(tiles.begin(), tiles.end()), tiles.end());
    }
    return found;
}

Path firstFileOf(const Path& pattern) {
    const auto found = tilesOnDiskByFrame(pattern);
    return found.empty() ? pattern : PathPattern(pattern).at(found.begin()->first, found.begin()->second[0]);
}

Path fileOfTile(const Path& pattern, int tile) {
    if (!PathPattern(pattern).hasTile()) return pattern;
    Path file = PathPattern(pattern).at(1, tile);
    if (std::error_code fault; !std::filesystem::exists(file, fault) && !tilesOnDiskByFrame(pattern).empty()) return {};
    return file;
}

}  // namespace sinew
