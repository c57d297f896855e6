#include "engine/formats/gltf/gltf_file.hpp"

#include <meshoptimizer.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "engine/core/bytes.hpp"
#include "engine/core/error.hpp"
#include "engine/core/input_file.hpp"
#include "engine/core/text.hpp"

namespace sinew {
namespace {

constexpr std::size_t kMostGltfJsonMegabytes = 100;
constexpr std::string_view kDataScheme = "data:";

int elementWidth(const GltfValue& type) {
    const std::string name = type.text();
    return name == "SCALAR" ? 1
           : name == "VEC2" ? 2
           : name == "VEC3" ? 3
           : name == "VEC4" ? 4
           : name == "MAT4" ? 16
                            : 0;
}

template <class Stored, class Number>
void convertElements(const GltfValue& place, std::string_view bytes, std::size_t stride, bool isNormalised,
                     GltfArray<Number>& array) {
    const std::size_t width = array.width;
    const std::size_t elements = array.size();
    if (stride == 0) stride = width * sizeof(Stored);
    if (elements > 0 && (elements - 1) * stride + width * sizeof(Stored) > bytes.size())
        place.fail("reaches past the end of its data");
    for (std::size_t e = 0; e < elements; ++e) {
        for (std::size_t i = 0; i < width; ++i) {
            const auto stored = numberAt<Stored>(bytes, e * stride + i * sizeof(Stored));
            Number& value = array.values[e * width + i];
            if constexpr (std::is_integral_v<Number> && !std::is_unsigned_v<Stored>) {
                if (!(stored >= 0 && stored < 1e9)) place.fail("holds a number that is not an index");
            }
            value = static_cast<Number>(stored);  // NOLINT(bugprone-signed-char-misuse): these are numbers
            if constexpr (std::is_integral_v<Stored> && !std::is_integral_v<Number>) {
                if (isNormalised)
                    value = std::max(value / static_cast<Number>(std::numeric_limits<Stored>::max()), -1.0F);
            }
        }
    }
}

}  // namespace

GltfFile::GltfFile(std::string_view bytes, const Path& path) : limits(path.string()), path_(path) {
    constexpr std::size_t kGlbHeader = 12;
    constexpr std::size_t kChunkHeader = 8;
    std::string_view text = bytes;
    if (bytes.starts_with("glTF")) {
        if (numberAt<std::uint32_t>(bytes, 4) != 2) throw Error("{}: is not glTF 2. Export it again.", path.string());
        for (std::size_t at = kGlbHeader; at + kChunkHeader <= bytes.size() && !binaryChunk_;) {
            const std::size_t size = numberAt<std::uint32_t>(bytes, at);
            const std::string_view chunk = bytes.substr(at + kChunkHeader, size);
            if (chunk.size() < size) throw Error("{}: is truncated. Copy or export it again.", path.string());
            if (at == kGlbHeader) text = chunk.substr(0, chunk.find_last_not_of('\0') + 1);
            if (bytes.substr(at + 4).starts_with("BIN")) binaryChunk_ = chunk;
            at += kChunkHeader + size;
        }
    }
    try {
        json_ = std::make_shared<const nlohmann::json>(nlohmann::json::parse(withoutData(asText(text, path))));
    } catch (const nlohmann::json::exception& error) {
        const std::string_view what = error.what();
        throw Error("{}: cannot be read as glTF ({}). Export it again.", path.string(),
                    what.substr(0, what.find("; last read")).substr(what.find("] ") + 2, 200));
    }
    if (!root()["asset"]["version"].text().starts_with('2'))
        throw Error("{}: is not glTF 2. Export it again.", path.string());
}

/// Puts a number in place of each data URI's bytes, which would take most of the time to parse. Checks the nesting too.
std::string GltfFile::withoutData(std::string_view text) {
    std::string kept;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (kept.size() > kMostGltfJsonMegabytes * 1'000'000)
            throw Error("{}: has over {} MB of JSON. Export only the character.", path_.string(),
                        kMostGltfJsonMegabytes);
        limits.requireDepth(depth += int{c == '[' || c == '{'} - int{c == ']' || c == '}'});
        kept += c;
        if (c != '"') continue;
        const std::size_t first = ++at;
        if (text.substr(first).starts_with(kDataScheme)) {
            const std::string_view uri = text.substr(first, text.find('"', first) - first);
            if (const std::size_t mark = uri.find(";base64,"); mark != std::string_view::npos) {
                kept += fmt::format("{}{}\"", kDataScheme, dataUris_.size());
                dataUris_.push_back(uri.substr(uri.find(',', mark)));
                at += uri.size();
                continue;
            }
        }
        while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
        kept += text.substr(first, at + 1 - first);
    }
    return kept;
}

std::optional<std::string> GltfFile::embedded(const GltfValue& uri) const {
    const std::string text = uri.text();
    if (!text.starts_with(kDataScheme)) return std::nullopt;
    std::size_t number = dataUris_.size();
    std::from_chars(text.data() + kDataScheme.size(), text.data() + text.size(), number);
    if (number >= dataUris_.size()) uri.fail("is not in base 64");
    return decodeBase64(dataUris_[number]);
}

Path GltfFile::fileOf(const GltfValue& uri) const {
    const std::string text = uri.text();
    if (text.empty()) uri.fail("is missing");
    std::string name;
    for (std::size_t at = 0; at < text.size(); ++at) {
        unsigned byte = 0;
        const char* digits = &text[at] + 1;
        const bool isEscape =
            text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        name += isEscape ? static_cast<char>(byte) : text[at];
        at += isEscape ? 2 : 0;
    }
    return pathFrom(path_.parent_path(), name);
}

std::string_view GltfFile::bytesIn(const GltfValue& range) {
    const int number = range["buffer"].index(root()["buffers"].size());
    const GltfValue uri = root()["buffers"].at(number)["uri"];
    const bool isChunk = !uri && number == 0 && binaryChunk_;
    if (!isChunk && !buffers_.contains(number)) {
        std::optional<std::string> bytes = embedded(uri);
        buffers_[number] = bytes ? *std::move(bytes) : readBytes(fileOf(uri), kMostCharacterMegabytes);
        limits.addNumbers(static_cast<double>(buffers_[number].size()) / sizeof(float));
    }
    const std::string_view buffer = isChunk ? *binaryChunk_ : std::string_view(buffers_[number]);
    const std::size_t offset = range["byteOffset"].whole();
    const std::size_t size = range["byteLength"].whole();
    if (offset + size > buffer.size()) range.fail("reaches past the end of its buffer");
    return buffer.substr(offset, size);
}

std::string GltfFile::unpackMeshopt(const GltfValue& packed) {
    constexpr std::size_t kMostPacking = 1024;  // bytes from one byte; the codecs reach about 64
    const std::string_view bytes = bytesIn(packed);
    const std::size_t elements = packed["count"].whole();
    const std::size_t stride = packed["byteStride"].whole();
    const std::string mode = packed["mode"].text();
    const std::string filter = packed["filter"].text("NONE");
    const bool isIndices = mode == "INDICES" || (mode == "TRIANGLES" && elements % 3 == 0);
    const bool isAttributes = mode == "ATTRIBUTES" && stride % 4 == 0 && stride > 0 && stride <= 256;
    const bool fitsFilter =
        filter == "EXPONENTIAL" || (filter == "QUATERNION" && stride == 8) || (filter == "OCTAHEDRAL" && stride <= 8);
    if (!(isAttributes || (isIndices && (stride == 2 || stride == 4))) ||
        !(filter == "NONE" || (isAttributes && fitsFilter)) || elements * stride > kMostPacking * bytes.size())
        packed.fail("has a mode, a filter or a size that does not fit");
    limits.addNumbers(static_cast<double>(elements * stride));
    std::string data(elements * stride, '\0');
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) = meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
    if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
    if (decode(data.data(), elements, stride, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()) != 0)
        packed.fail("cannot be decompressed");
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(data.data(), elements, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(data.data(), elements, stride);
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(data.data(), elements, stride);
    return data;
}

std::string_view GltfFile::view(const GltfValue& viewIndex) {
    const int number = viewIndex.index(root()["bufferViews"].size());
    const GltfValue stored = root()["bufferViews"].at(number);
    const GltfValue packed = stored.extension("EXT_meshopt_compression");
    if (!packed) return bytesIn(stored);
    if (!unpackedViews_.contains(number)) unpackedViews_[number] = unpackMeshopt(packed);
    return unpackedViews_[number];
}

/// `place` has the view and the offset, and `format` the type of the numbers.
template <class Number>
void GltfFile::readElements(const GltfValue& place, const GltfValue& format, GltfArray<Number>& array) {
    std::string_view bytes = view(place["bufferView"]);
    bytes.remove_prefix(std::min(place["byteOffset"].whole(), bytes.size()));
    const std::size_t stride =
        std::min(root()["bufferViews"].at(place["bufferView"])["byteStride"].whole(), bytes.size());
    const bool isNormalised = format["normalized"].flag(false);
    switch (format["componentType"].whole()) {  // OpenGL's numbers
        case 5120:
            return convertElements<std::int8_t>(place, bytes, stride, isNormalised, array);
        case 5121:
            return convertElements<std::uint8_t>(place, bytes, stride, isNormalised, array);
        case 5122:
            return convertElements<std::int16_t>(place, bytes, stride, isNormalised, array);
        case 5123:
            return convertElements<std::uint16_t>(place, bytes, stride, isNormalised, array);
        case 5125:
            return convertElements<std::uint32_t>(place, bytes, stride, isNormalised, array);
        case 5126:
            return convertElements<float>(place, bytes, stride, isNormalised, array);
        default:
            format["componentType"].fail("is not a type of number");
    }
}

template <class Number>
GltfArray<Number> GltfFile::array(const GltfValue& accessorIndex, int leastWidth, int mostWidth) {
    const GltfValue accessor = root()["accessors"].at(accessorIndex);
    GltfArray<Number> own{elementWidth(accessor["type"]), {}};
    if (own.width < leastWidth || own.width > mostWidth) accessor["type"].fail("does not fit its use");
    const std::size_t elements = accessor["count"].whole();
    const bool isStored = static_cast<bool>(accessor["bufferView"]);
    if (isStored ? elements * own.width > view(accessor["bufferView"]).size() : elements > kMostCharacterVertices)
        accessor.fail("reaches past the end of its data");
    limits.addNumbers(static_cast<double>(elements * own.width));
    own.values.resize(elements * own.width);
    if (isStored) readElements(accessor, accessor, own);
    if (const GltfValue sparse = accessor["sparse"]) {
        const std::size_t changes = sparse["count"].index(own.size() + 1);
        GltfArray<std::uint32_t> indices{1, std::vector<std::uint32_t>(changes)};
        GltfArray<Number> values{own.width, std::vector<Number>(changes * own.width)};
        readElements(sparse["indices"], sparse["indices"], indices);
        readElements(sparse["values"], accessor, values);
        for (int i = 0; i < indices.size(); ++i) {
            if (indices.values[i] >= elements) sparse["indices"].fail("refers to something that is missing");
            std::copy_n(values.row(i), own.width, &own.values[static_cast<std::size_t>(indices.values[i]) * own.width]);
        }
    }
    if (!std::ranges::all_of(own.values, [](Number value) { return std::isfinite(value); }))
        accessor.fail("holds a value that is not a number");
    return own;
}

template GltfArray<float> GltfFile::array(const GltfValue&, int, int);
template GltfArray<std::uint32_t> GltfFile::array(const GltfValue&, int, int);

}  // namespace sinew
