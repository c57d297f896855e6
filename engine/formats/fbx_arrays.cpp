#include "engine/formats/fbx_arrays.hpp"

#include <zlib.h>

#include <cstring>

#include "engine/core/text.hpp"
#include "engine/formats/character_reader.hpp"

namespace sinew {
namespace {

/// A type letter; the count, the encoding and the stored size; then the values, deflated or not.
template <class Number>
std::vector<double> binaryArray(std::string_view rest) {
    std::array<std::uint32_t, 3> header{};
    if (rest.size() <= sizeof header) return {};
    std::memcpy(header.data(), &rest[1], sizeof header);
    const std::string_view stored = rest.substr(1 + sizeof header, header[2]);
    if (header[0] > 3U * kMostCharacterVertices) return {};
    std::vector<Number> values(header[0]);
    uLongf size = values.size() * sizeof(Number);
    if (header[1] == 0 && stored.size() == size && size > 0)
        std::memcpy(values.data(), stored.data(), size);
    else if (uncompress(reinterpret_cast<Bytef*>(values.data()), &size, reinterpret_cast<const Bytef*>(stored.data()),
                        stored.size()) != Z_OK)
        return {};
    return {values.begin(), values.end()};
}

/// What follows the array's name: `: *6 { a: 1,2,3,4,5,6 }` as text.
std::vector<double> arrayAfterName(std::string_view rest) {
    if (rest.starts_with('d')) return binaryArray<double>(rest);
    if (rest.starts_with('f')) return binaryArray<float>(rest);
    if (rest.starts_with('i')) return binaryArray<std::int32_t>(rest);
    rest = rest.substr(0, rest.starts_with(':') ? rest.find('}') : 0);
    std::vector<double> values;
    if (const std::size_t start = rest.find("a:"); start != std::string_view::npos)
        for (const std::string_view word : split(rest.substr(start + 2), ", \t\r\n"))
            values.push_back(parseNumber(word).value_or(0));
    return values;
}

}  // namespace

std::vector<FbxGeometry> readFbxGeometry(const Path& path) {
    constexpr std::string_view kPolygons = "PolygonVertexIndex";
    constexpr std::string_view kVertices = "Vertices";
    const std::string bytes = readBytes(path, kMostCharacterMegabytes);
    const std::string_view file = bytes;
    std::vector<FbxGeometry> meshes;
    for (std::size_t at = file.find(kPolygons); at != std::string_view::npos; at = file.find(kPolygons, at + 1))
        if (const std::size_t before = file.rfind(kVertices, at); before != std::string_view::npos)
            meshes.push_back({arrayAfterName(file.substr(before + kVertices.size())),
                              arrayAfterName(file.substr(at + kPolygons.size()))});
    return meshes;
}

}  // namespace sinew
