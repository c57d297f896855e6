#include "engine/formats/fbx_records.hpp"

#include <charconv>

#include "engine/core/text.hpp"

namespace sinew {
namespace {

using FbxVisitor = std::function<void(const FbxRecord&)>;

/// Each value starts with a letter for its type. The records that matter have only ids and texts, or one array.
void readBinaryValues(std::string_view values, FbxRecord& record) {
    while (!values.empty()) {
        const std::size_t length = numberAt<std::uint32_t>(values, 1);
        const std::size_t size = values[0] == 'L' ? 9 : 5 + length;
        if (values[0] == 'i' || values[0] == 'l') record.numbers.push_back(static_cast<std::int64_t>(length));
        if ((values[0] != 'L' && values[0] != 'S') || size > values.size()) return;
        if (values[0] == 'L') record.numbers.push_back(numberAt<std::int64_t>(values, 1));
        if (values[0] == 'S') record.lastText = values.substr(5, length);
        values.remove_prefix(size);
    }
}

/// A record holds its end, the count and size of its values, its name, the values, and then its children.
template <class Word>
void visitBinary(std::string_view file, const FbxVisitor& visit) {
    constexpr std::size_t kFileHeader = 27;
    constexpr std::size_t kRecordHeader = 3 * sizeof(Word) + 1;
    std::vector<Word> ends;
    for (std::size_t at = kFileHeader; at + kRecordHeader <= file.size();) {
        while (!ends.empty() && ends.back() <= at) ends.pop_back();
        const auto end = numberAt<Word>(file, at);
        const auto valueBytes = numberAt<Word>(file, at + 2 * sizeof(Word));
        const auto nameBytes = numberAt<std::uint8_t>(file, at + 3 * sizeof(Word));
        at += kRecordHeader;
        if (end == 0 && !ends.empty()) continue;  // zeros close a list of children
        if (end > file.size() || valueBytes > end || at + nameBytes + valueBytes > end) return;
        ends.push_back(end);
        FbxRecord record{file.substr(at, nameBytes), static_cast<int>(ends.size()), {}, {}};
        readBinaryValues(file.substr(at + nameBytes, valueBytes), record);
        visit(record);
        at += nameBytes + valueBytes;
    }
}

/// A record is a line such as `Model: 12, "Model::hip", "LimbNode" {` or `KeyTime: *24 {`.
void visitText(std::string_view file, const FbxVisitor& visit) {
    constexpr std::size_t kLongestRecord = 4096;  // a longer line is an embedded file
    for (int depth = 1; !file.empty();) {
        const std::size_t end = std::min(file.find('\n'), file.size());
        const std::string_view line = end > kLongestRecord ? "" : trimmed(file.substr(0, end));
        file.remove_prefix(std::min(end + 1, file.size()));
        if (line.starts_with('}')) --depth;
        const std::size_t colon = line.find(':');
        if (colon == std::string_view::npos || line[0] == ';') continue;
        FbxRecord record{line.substr(0, colon), depth, {}, {}};
        for (const std::string_view word : split(line.substr(colon + 1), ", \t*{")) {
            if (std::int64_t number = 0; std::from_chars(word.begin(), word.end(), number).ec == std::errc())
                record.numbers.push_back(number);
            if (word.size() > 1 && word.starts_with('"')) record.lastText = word.substr(1, word.size() - 2);
        }
        visit(record);
        if (!line.ends_with('{')) continue;
        ++depth;
        if (trimmed(line.substr(colon + 1)).starts_with('*')) file.remove_prefix(std::min(file.find('}'), file.size()));
    }
}

}  // namespace

void visitFbxRecords(std::string_view file, const FbxVisitor& visit) {
    constexpr std::uint32_t kFirstWideVersion = 7500;
    if (!file.starts_with("Kaydara FBX Binary")) return visitText(file, visit);
    if (numberAt<std::uint32_t>(file, 23) >= kFirstWideVersion) return visitBinary<std::uint64_t>(file, visit);
    visitBinary<std::uint32_t>(file, visit);
}

}  // namespace sinew
