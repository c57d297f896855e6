/// Walks the records of an FBX 7, binary or text, and steps over their arrays.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <string_view>
#include <vector>

namespace sinew {

struct FbxRecord {
    std::string_view name;
    int depth = 1;
    std::vector<std::int64_t> numbers;  ///< its ids, or the length of its array
    std::string_view lastText;
};

/// In the file's order, up to any damage.
void visitFbxRecords(std::string_view file, const std::function<void(const FbxRecord&)>& visit);

/// Little-endian; 0 past the end.
template <class Number>
[[nodiscard]] Number numberAt(std::string_view bytes, std::size_t offset) {
    Number number = 0;
    if (offset + sizeof number <= bytes.size()) std::memcpy(&number, &bytes[offset], sizeof number);
    return number;
}

}  // namespace sinew
