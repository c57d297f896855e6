#include "engine/formats/export/ogawa_writer.hpp"

#include <cstring>

#include "engine/core/bytes.hpp"

namespace sinew {

Digest murmurHash(std::span<const std::byte> bytes) {
    constexpr std::uint64_t kA = 0x87C37B91114253D5;
    constexpr std::uint64_t kB = 0x4CF5AD432745937F;
    std::uint64_t x = 0;
    std::uint64_t y = 0;
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(Digest)) {
        Digest block{};
        const std::size_t length = std::min(sizeof(Digest), bytes.size() - at);
        std::memcpy(block.data(), &bytes[at], length);
        x ^= std::rotl(block[0] * kA, 31) * kB;
        if (length == sizeof(Digest)) x = (std::rotl(x, 27) + y) * 5 + 0x52DCE729;
        y ^= std::rotl(block[1] * kB, 33) * kA;
        if (length == sizeof(Digest)) y = (std::rotl(y, 31) + x) * 5 + 0x38495AB5;
    }
    const auto avalanche = [](std::uint64_t word) {
        word = (word ^ (word >> 33U)) * 0xFF51AFD7ED558CCD;
        word = (word ^ (word >> 33U)) * 0xC4CEB9FE1A85EC53;
        return word ^ (word >> 33U);
    };
    x = (x ^ bytes.size()) + (y ^ bytes.size());
    y = avalanche((y ^ bytes.size()) + x);
    x = avalanche(x) + y;
    return {x, x + y};
}

OgawaWriter::OgawaWriter(const StagedPath& path) : file_(path) { writeHeader(0x00, 0); }

void OgawaWriter::writeHeader(std::uint8_t frozen, Reference root) {
    file_.write(Bytes().text("Ogawa").put(frozen).put<std::uint8_t>(0).put<std::uint8_t>(1).put(root));
}

OgawaWriter::Reference OgawaWriter::append(std::uint64_t size, std::span<const std::byte> first,
                                           std::span<const std::byte> second) {
    if (size == 0) return 0;
    const Reference start = end_;
    file_.write(Bytes().put(size));
    file_.write(first);
    file_.write(second);
    end_ += sizeof(size) + first.size() + second.size();
    return start;
}

OgawaWriter::Reference OgawaWriter::data(std::span<const std::byte> first, std::span<const std::byte> second) {
    return append(first.size() + second.size(), first, second) | kEmptyData;
}

OgawaWriter::Reference OgawaWriter::group(std::span<const Reference> children) {
    return append(children.size(), bytesOf(children), {});
}

void OgawaWriter::finish(Reference root) {
    file_.seek(0);
    writeHeader(0xFF, root);
    file_.close();
}

}  // namespace sinew
