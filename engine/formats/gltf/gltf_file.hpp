/// The container of a .gltf, .glb or .vrm: its JSON, its buffers, and the accessors into them.
#pragma once

#include <map>

#include "engine/content/asset.hpp"
#include "engine/core/files.hpp"
#include "engine/formats/gltf/gltf_value.hpp"

namespace sinew {

/// An accessor's elements, with normalised integers scaled.
template <class Number>
struct GltfArray {
    int width = 1;
    std::vector<Number> values;

    [[nodiscard]] int size() const { return count(values) / width; }
    [[nodiscard]] const Number* row(int element) const { return &values[static_cast<std::size_t>(element) * width]; }
};

class GltfFile {
public:
    /// `bytes` must outlive it. Other files are looked for beside `path`.
    GltfFile(std::string_view bytes, const Path& path);

    [[nodiscard]] GltfValue root() const { return {json_.get(), path_.string() + ": "}; }
    [[nodiscard]] GltfValue operator[](const std::string& key) const { return root()[key]; }

    /// As floats or as uint32_t. Throws unless an element has from `leastWidth` to `mostWidth` numbers, all finite.
    template <class Number>
    [[nodiscard]] GltfArray<Number> array(const GltfValue& accessorIndex, int leastWidth, int mostWidth);
    /// Decompressed.
    [[nodiscard]] std::string_view view(const GltfValue& viewIndex);
    /// The bytes of a data URI; nothing if it names a file.
    [[nodiscard]] std::optional<std::string> embedded(const GltfValue& uri) const;
    [[nodiscard]] Path fileOf(const GltfValue& uri) const;

    AssetLimits limits;

private:
    [[nodiscard]] std::string withoutData(std::string_view text);
    [[nodiscard]] std::string_view bytesIn(const GltfValue& range);
    [[nodiscard]] std::string unpackMeshopt(const GltfValue& packed);
    template <class Number>
    void readElements(const GltfValue& place, const GltfValue& format, GltfArray<Number>& array);

    Path path_;
    std::shared_ptr<const nlohmann::json> json_;
    std::optional<std::string_view> binaryChunk_;
    std::vector<std::string_view> dataUris_;  ///< in base 64
    std::map<int, std::string> buffers_;
    std::map<int, std::string> unpackedViews_;
};

}  // namespace sinew
