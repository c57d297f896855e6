#include "engine/formats/declared_size.hpp"

#include <nlohmann/json.hpp>
#include <unordered_map>

#include "engine/core/input_file.hpp"
#include "engine/core/text.hpp"
#include "engine/formats/bvh.hpp"
#include "engine/formats/character_reader.hpp"
#include "engine/formats/fbx_records.hpp"

namespace sinew {
namespace {

constexpr int kDeepestCharacter = 1000;  // Assimp recurses, and a far deeper file overflows its stack

/// Counts are doubles, so that no sum of what a file claims can overflow.
struct DeclaredSize {
    double vertices = 0;  ///< as Assimp makes them: but for glTF, one for each corner of a face
    double joints = 0;
    double keys = 0;  ///< of the longest curve
    int depth = 0;    ///< of nodes, or of the file's own brackets
};

using NodeParents = std::unordered_map<std::int64_t, std::int64_t>;

/// A loop counts as too deep.
int depthOfNodes(const NodeParents& parents) {
    int deepest = 0;
    for (auto node = parents.begin(); node != parents.end() && deepest <= kDeepestCharacter; ++node) {
        int depth = 0;
        for (auto above = node; above != parents.end() && depth <= kDeepestCharacter; ++depth)
            above = parents.find(above->second);
        deepest = std::max(deepest, depth);
    }
    return deepest;
}

/// The text before `end`. Takes it and `end` off `rest`.
std::string_view takeUpTo(std::string_view& rest, char end) {
    const std::string_view taken = rest.substr(0, rest.find(end));
    rest.remove_prefix(std::min(taken.size() + 1, rest.size()));
    return taken;
}

/// Without embedded buffers, which would take most of the time to parse.
std::string gltfJson(std::string_view file) {
    constexpr std::size_t kGlbHeader = 20;
    if (file.starts_with("glTF") && file.size() > kGlbHeader)
        file = file.substr(kGlbHeader, numberAt<std::uint32_t>(file, 12));
    std::string json;
    for (std::size_t at = 0; (at = file.find(";base64,")) != std::string_view::npos;) {
        json += file.substr(0, at);
        file.remove_prefix(std::min(file.find('"', at), file.size()));
    }
    return json += file;
}

DeclaredSize gltfSize(std::string_view file) {
    const std::string text = gltfJson(file);
    DeclaredSize size;
    for (int open = 0; const char c : text)
        size.depth = std::max(size.depth, open += (c == '[' || c == '{') - (c == ']' || c == '}'));
    if (size.depth > kDeepestCharacter) return size;
    try {
        nlohmann::json json = nlohmann::json::parse(text);
        const auto countOf = [&](const nlohmann::json& accessor) {
            return json["accessors"].at(accessor.get<std::size_t>()).value("count", 0.0);
        };
        for (nlohmann::json& mesh : json["meshes"])
            for (nlohmann::json& part : mesh["primitives"])
                if (part["attributes"].contains("POSITION")) size.vertices += countOf(part["attributes"]["POSITION"]);
        for (nlohmann::json& skin : json["skins"])
            size.joints = std::max(size.joints, static_cast<double>(skin["joints"].size()));
        for (nlohmann::json& animation : json["animations"])
            for (nlohmann::json& sampler : animation["samplers"])
                size.keys = std::max(size.keys, countOf(sampler["input"]));
        NodeParents parents;
        for (int n = 0; n < count(json["nodes"]); ++n)
            for (const nlohmann::json& child : json["nodes"][n]["children"]) parents[child.get<std::int64_t>()] = n;
        size.depth = 1 + depthOfNodes(parents);
    } catch (const nlohmann::json::exception&) {  // Assimp says what is wrong with it
    }
    return size;
}

DeclaredSize fbxSize(std::string_view file) {
    DeclaredSize size;
    NodeParents parents;
    visitFbxRecords(file, [&](const FbxRecord& record) {
        size.depth = std::max(size.depth, record.depth);
        if (record.numbers.empty()) return;
        const std::int64_t first = record.numbers[0];
        if (record.name == "PolygonVertexIndex") size.vertices += static_cast<double>(first);
        if (record.name == "KeyTime") size.keys = std::max(size.keys, static_cast<double>(first));
        if (record.name == "Model") parents[first] = 0;
        if (record.name == "Model" && record.lastText == "LimbNode") ++size.joints;
        if (record.name == "C" && record.lastText == "OO" && parents.contains(first) &&
            parents.contains(record.numbers.back()))
            parents[first] = record.numbers.back();
    });
    parents.erase(0);  // the root
    size.depth = std::max(size.depth, depthOfNodes(parents));
    return size;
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
    requireFile(path, kMostCharacterMegabytes);
    InputFile file(path);
    const std::string extension = extensionOf(path);
    const DeclaredSize size = extension == ".fbx"   ? fbxSize(file.whole())
                              : extension == ".obj" ? objSize(file.whole())
                              : extension == ".dae" ? colladaSize(file.whole())
                                                    : gltfSize(file.whole());
    requireVertexCount(path, size.vertices);
    requireJointCount(path, size.joints);
    if (size.keys > kMostBvhFrames)
        throw Error("{}: has a curve of over {} keys. Split or trim it.", path.string(), kMostBvhFrames);
    if (size.depth > kDeepestCharacter)
        throw Error("{}: is nested over {} deep. Flatten its hierarchy.", path.string(), kDeepestCharacter);
}

void requireVertexCount(const Path& path, double vertices) {
    if (vertices > kMostCharacterVertices)
        throw Error("{}: has over {} vertices. Use a lighter model.", path.string(), kMostCharacterVertices);
}

void requireJointCount(const Path& path, double joints) {
    if (joints > kMostCharacterJoints)
        throw Error("{}: has over {} joints. Export the deforming joints only.", path.string(), kMostCharacterJoints);
}

}  // namespace sinew
