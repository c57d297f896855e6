#include "engine/formats/gltf/gltf_primitive.hpp"

#include <draco/compression/decode.h>

#include <numeric>

namespace sinew {
namespace {

enum PrimitiveMode : std::size_t { kTriangles = 4, kTriangleStrip, kTriangleFan };

}  // namespace

bool hasTriangles(const GltfValue& primitive) {
    return primitive["attributes"]["POSITION"] && primitive["mode"].whole(kTriangles) >= kTriangles;
}

GltfPrimitive::GltfPrimitive(GltfFile& file, GltfValue json)
    : file_(file),
      json_(std::move(json)),
      packed_(json_.extension("KHR_draco_mesh_compression")),
      storedCount_(file["accessors"].at(json_["attributes"]["POSITION"])["count"].whole()) {
    const std::vector<std::uint32_t> indices = packed_ ? unpackDraco() : triangleList();
    std::vector<int> numbers(storedCount_, -1);
    for (const std::uint32_t index : indices) {
        if (index >= storedCount_) json_.fail("has a face that uses a missing point");
        numbers[index] = 0;
    }
    for (int v = 0; v < count(numbers); ++v) {
        if (numbers[v] < 0) continue;
        numbers[v] = count(used_);
        used_.push_back(v);
    }
    for (const std::uint32_t index : indices) corners.push_back(numbers[index]);
}

std::vector<std::uint32_t> GltfPrimitive::triangleList() const {
    const GltfValue positions = file_["accessors"].at(json_["attributes"]["POSITION"]);
    if (positions["bufferView"] ? storedCount_ > file_.view(positions["bufferView"]).size() : !positions["sparse"])
        positions.fail("reaches past the end of its data");
    std::vector<std::uint32_t> indices(storedCount_);
    std::iota(indices.begin(), indices.end(), 0U);
    if (json_["indices"]) indices = file_.array<std::uint32_t>(json_["indices"], 1, 1).values;
    const std::size_t mode = json_["mode"].whole(kTriangles);
    if (mode == kTriangles) {
        indices.resize(indices.size() / 3 * 3);
        return indices;
    }
    std::vector<std::uint32_t> list;
    for (std::size_t i = 0; i + 2 < indices.size(); ++i) {
        const std::array own = mode == kTriangleStrip
                                   ? std::array{indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]}
                                   : std::array{indices[0], indices[i + 1], indices[i + 2]};
        if (own[0] != own[1] && own[1] != own[2] && own[2] != own[0]) list.insert(list.end(), own.begin(), own.end());
    }
    return list;
}

std::vector<std::uint32_t> GltfPrimitive::unpackDraco() {
    const std::string_view bytes = file_.view(packed_["bufferView"]);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) packed_.fail("cannot be decompressed");
    draco_ = std::move(decoded).value();
    if (draco_->num_points() > storedCount_)
        file_.limits.addVertices(static_cast<double>(draco_->num_points() - storedCount_));
    storedCount_ = draco_->num_points();
    std::vector<std::uint32_t> indices;
    for (draco::FaceIndex face(0); face < draco_->num_faces(); ++face)
        for (const draco::PointIndex& corner : draco_->face(face)) indices.push_back(corner.value());
    return indices;
}

GltfArray<float> GltfPrimitive::ofUsed(const GltfArray<float>& all, const GltfValue& place) const {
    if (static_cast<std::size_t>(all.size()) != storedCount_) place.fail("does not have a value for each point");
    GltfArray<float> own{all.width, {}};
    own.values.reserve(used_.size() * all.width);
    for (const int v : used_) own.values.insert(own.values.end(), all.row(v), all.row(v) + all.width);
    return own;
}

GltfArray<float> GltfPrimitive::attribute(const std::string& name, int leastWidth, int mostWidth) const {
    const GltfValue index = json_["attributes"][name];
    const GltfValue id = packed_["attributes"][name];
    if (!index) return {};
    if (!id) return ofUsed(file_.array<float>(index, leastWidth, mostWidth), index);
    const draco::PointAttribute* stored = draco_->GetAttributeByUniqueId(id.index(std::numeric_limits<int>::max()));
    if (stored == nullptr || stored->num_components() < leastWidth || stored->num_components() > mostWidth)
        id.fail("does not fit its use");
    const GltfValue accessor = file_["accessors"].at(index);
    const std::size_t type = accessor["componentType"].whole();
    const bool needsScale = accessor["normalized"].flag(false) && !stored->normalized() && type >= 5120 && type <= 5123;
    const float largest = needsScale ? std::array{127.0F, 255.0F, 32767.0F, 65535.0F}[type - 5120] : 1;
    GltfArray<float> own{stored->num_components(), std::vector<float>(used_.size() * stored->num_components())};
    for (std::size_t v = 0; v < used_.size(); ++v)
        if (!stored->ConvertValue(stored->mapped_index(draco::PointIndex(used_[v])), &own.values[v * own.width]))
            id.fail("cannot be decompressed");
    for (float& value : own.values)
        if (!std::isfinite(value /= largest)) id.fail("holds a value that is not a number");
    return own;
}

GltfArray<float> GltfPrimitive::deltas(int target) const {
    const GltfValue index = json_["targets"].at(target)["POSITION"];
    return index ? ofUsed(file_.array<float>(index, 3, 3), index) : GltfArray<float>();
}

}  // namespace sinew
