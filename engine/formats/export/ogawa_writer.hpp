/// Ogawa, the container of an Alembic archive: a heap of data nodes and of groups that refer to earlier nodes.
#pragma once

#include <array>
#include <cstdint>

#include "engine/core/files.hpp"

namespace sinew {

using Digest = std::array<std::uint64_t, 2>;

/// MurmurHash3 (Austin Appleby), x64 128-bit, seed 0: the key by which Alembic knows equal samples.
[[nodiscard]] Digest murmurHash(std::span<const std::byte> bytes);

class OgawaWriter {
public:
    using Reference = std::uint64_t;
    static constexpr Reference kEmptyData = Reference{1} << 63U;

    explicit OgawaWriter(const StagedPath& path);

    /// One node holding `first` and then `second`.
    [[nodiscard]] Reference data(std::span<const std::byte> first, std::span<const std::byte> second = {});
    [[nodiscard]] Reference group(std::span<const Reference> children);
    /// Points the header at `root` and marks the file complete.
    void finish(Reference root);

private:
    void writeHeader(std::uint8_t frozen, Reference root);
    Reference append(std::uint64_t size, std::span<const std::byte> first, std::span<const std::byte> second);

    OutputFile file_;
    std::uint64_t end_ = 16;
};

}  // namespace sinew
