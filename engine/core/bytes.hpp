#pragma once

#include <bit>
#include <span>
#include <string_view>
#include <vector>

namespace sinew {

static_assert(std::endian::native == std::endian::little, "the writers copy numbers as they lie in memory");

template <class Container>
[[nodiscard]] std::span<const std::byte> bytesOf(const Container& items) {
    return std::as_bytes(std::span(items));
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
