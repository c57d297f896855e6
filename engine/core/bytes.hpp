#pragma once

#include <bit>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace sinew {

static_assert(std::endian::native == std::endian::little, "the writers copy numbers as they lie in memory");

template <class Container>
[[nodiscard]] std::span<const std::byte> bytesOf(const Container& items) {
    return std::as_bytes(std::span(items));
}

/// Little-endian; 0 past the end.
template <class Number>
[[nodiscard]] Number numberAt(std::string_view bytes, std::size_t offset) {
    Number number = 0;
    if (offset + sizeof number <= bytes.size()) std::memcpy(&number, &bytes[offset], sizeof number);
    return number;
}

/// Builds a packed little-endian record.
class Bytes {
public:
    template <class Number>
    Bytes& put(Number value) {
        return raw(std::as_bytes(std::span(&value, 1)));
    }
    Bytes& text(std::string_view value) { return raw(bytesOf(value)); }
    Bytes& raw(std::span<const std::byte> bytes) {
        bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
        return *this;
    }
    operator std::span<const std::byte>() const { return bytes_; }

private:
    std::vector<std::byte> bytes_;
};

}  // namespace sinew
