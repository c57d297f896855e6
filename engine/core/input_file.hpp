#pragma once

#include <cstdint>

#include "engine/core/files.hpp"

namespace sinew {

/// A binary file that may be far larger than memory, read in parts by any number of threads.
class InputFile {
public:
    explicit InputFile(Path path);
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile();

    [[nodiscard]] const Path& path() const { return path_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// Throws unless `items` of `itemSize` bytes lie within the file from `offset` on.
    void require(std::uint64_t offset, std::uint64_t items, std::uint64_t itemSize) const;

    template <class Item>
    [[nodiscard]] std::vector<Item> array(std::uint64_t offset, std::uint64_t items) const {
        require(offset, items, sizeof(Item));
        std::vector<Item> values(items);
        read(offset, std::as_writable_bytes(std::span(values)));
        return values;
    }
    template <class Number>
    [[nodiscard]] Number number(std::uint64_t offset) const {
        return array<Number>(offset, 1)[0];
    }
    /// All of it, for as long as this lives. Only the pages that are touched are read. Not for several threads.
    [[nodiscard]] std::string_view whole();

private:
    void read(std::uint64_t offset, std::span<std::byte> bytes) const;

    Path path_;
    std::uint64_t size_ = 0;
    int descriptor_ = -1;
    void* mapping_ = nullptr;
};

/// The bytes of `path`, without a byte-order mark. Throws unless they are text.
[[nodiscard]] std::string_view asText(std::string_view bytes, const Path& path);

/// An OBJ file's text, with continued lines joined. Throws if it is not text, or holds a NaN as Windows prints one.
[[nodiscard]] std::string readObjText(const Path& path);

}  // namespace sinew
