#include "engine/formats/declared_size.hpp"

#include "engine/content/asset.hpp"
#include "engine/core/input_file.hpp"
#include "engine/core/text.hpp"

namespace sinew {
namespace {

/// Counts are doubles, so that no sum of what a file claims can overflow.
struct DeclaredSize {
    double vertices = 0;  ///< as Assimp makes them: one for each corner of a face
    double joints = 0;
    double keys = 0;  ///< of the longest curve
    int depth = 0;    ///< Assimp recurses, and a far deeper file overflows its stack
};

/// The text before `end`. Takes it and `end` off `rest`.
std::string_view takeUpTo(std::string_view& rest, char end) {
    const std::string_view taken = rest.substr(0, rest.find(end));
    rest.remove_prefix(std::min(taken.size() + 1, rest.size()));
    return taken;
}

DeclaredSize objSize(std::string_view file) {
    std::int64_t points = 0;
    std::int64_t corners = 0;
    while (!file.empty() && std::max(points, corners) <= kMostCharacterVertices) {
        const std::string_view line = takeUpTo(file, '\n');
        if (line.starts_with("v ")) ++points;
        if (!line.starts_with("f ")) continue;
        int words = 0;
#pragma omp simd reduction(+ : words) simdlen(16)
        for (std::size_t i = 2; i < line.size(); ++i) words += int{line[i - 1] <= ' '} & int{line[i] > ' '};
        corners += words;
    }
    return {.vertices = static_cast<double>(std::max(points, corners))};
}

DeclaredSize colladaSize(std::string_view file) {
    DeclaredSize size;
    double accessorCount = 0;
    for (int open = 0; takeUpTo(file, '<'), !file.empty();) {
        const std::string_view tag = takeUpTo(file, '>');
        const std::vector<std::string_view> words = split(tag, " \t\r\n=\"'");
        if (words.empty() || tag[0] == '?' || tag[0] == '!') continue;
        const auto attribute = [&](std::string_view name) {
            const auto found = std::find(words.begin(), words.end() - 1, name);
            return found == words.end() - 1 ? std::string_view() : found[1];
        };
        const double items = parseNumber(attribute("count")).value_or(0);
        size.depth = std::max(size.depth, open += tag[0] == '/' ? -1 : tag.ends_with('/') ? 0 : 1);
        if (words[0] == "triangles" || words[0] == "polylist" || words[0] == "polygons") size.vertices += 3 * items;
        if (words[0] == "node" && attribute("type") == "JOINT") ++size.joints;
        if (words[0] == "accessor") accessorCount = items;
        if (words[0] == "param" && attribute("name") == "TIME") size.keys = std::max(size.keys, accessorCount);
    }
    return size;
}

}  // namespace

void checkDeclaredSize(const Path& path) {
    InputFile file(path);
    const DeclaredSize size = extensionOf(path) == ".obj" ? objSize(file.whole()) : colladaSize(file.whole());
    AssetLimits limits(path.string());
    limits.addVertices(size.vertices);
    limits.requireJoints(size.joints);
    limits.requireKeys(size.keys);
    limits.requireDepth(size.depth);
}

}  // namespace sinew
