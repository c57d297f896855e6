#pragma once

#include "engine/formats/gltf/gltf_file.hpp"

namespace draco {
class Mesh;
}

namespace sinew {

/// The triangles of a glTF primitive, plain or packed by Draco. Its vertices are those that a triangle uses, in the
/// file's order, which is how Blender imports them.
class GltfPrimitive {
public:
    GltfPrimitive(GltfFile& file, GltfValue json);

    [[nodiscard]] int vertexCount() const { return count(used_); }
    /// By vertex. Empty if it has no such attribute.
    [[nodiscard]] GltfArray<float> attribute(const std::string& name, int leastWidth, int mostWidth) const;
    /// The same, for a morph target's moves.
    [[nodiscard]] GltfArray<float> deltas(int target) const;

    std::vector<int> corners;  ///< three for each triangle

private:
    [[nodiscard]] std::vector<std::uint32_t> unpackDraco();
    [[nodiscard]] std::vector<std::uint32_t> triangleList() const;
    [[nodiscard]] GltfArray<float> ofUsed(const GltfArray<float>& all, const GltfValue& place) const;

    GltfFile& file_;
    GltfValue json_;
    GltfValue packed_;
    std::shared_ptr<const draco::Mesh> draco_;
    std::size_t storedCount_;
    std::vector<int> used_;
};

/// Not points or lines.
[[nodiscard]] bool hasTriangles(const GltfValue& primitive);

}  // namespace sinew
