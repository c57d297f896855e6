/// The tree of records in an FBX 7, binary or text. Arrays stay packed until they are asked for.
#pragma once

#include <cstdint>

#include "engine/content/asset.hpp"

namespace sinew {

struct FbxValue {
    /// The binary format's letter for its type; in text, S for a string, W for any other word, and A for an array.
    char type = 'S';
    std::uint32_t length = 0;  ///< of an array
    bool isDeflated = false;
    std::string_view bytes = {};

    /// 0 if it is not one.
    [[nodiscard]] double number() const;
    [[nodiscard]] std::int64_t whole() const;
};

struct FbxRecord {
    std::string_view name = {};
    std::vector<FbxValue> values = {};
    std::vector<FbxRecord> children = {};

    explicit operator bool() const { return !name.empty(); }
    /// Its first child of that name, or an empty record.
    [[nodiscard]] const FbxRecord& operator[](std::string_view child) const;
    /// An empty string past the last.
    [[nodiscard]] FbxValue value(int index = 0) const { return index < count(values) ? values[index] : FbxValue(); }
    [[nodiscard]] std::string_view text(int index = 0) const { return value(index).bytes; }
};

class FbxFile {
public:
    /// `bytes` must outlive it. Checks the counts that it declares against the limits.
    FbxFile(std::string_view bytes, std::string name);

    /// A record's array as double, float, int or int64_t; empty if it has none. Throws unless all are finite.
    template <class Number>
    [[nodiscard]] std::vector<Number> array(const FbxRecord& record);
    /// An array of floats as it is stored, for those that hold packed integers.
    [[nodiscard]] std::vector<std::uint32_t> words(const FbxRecord& record);
    [[noreturn]] void fail(const std::string& what) const;

    std::string source;
    AssetLimits limits;
    FbxRecord root;
    bool isText = false;

private:
    template <class Word>
    void readBinary(std::string_view file, std::size_t at, FbxRecord& parent, int depth);
    [[nodiscard]] FbxValue takeBinaryValue(std::string_view& rest) const;
    void readText(std::string_view& rest, FbxRecord& parent, int depth);
    [[nodiscard]] FbxValue takeTextValue(std::string_view& rest) const;
    [[nodiscard]] std::string unpack(const FbxRecord& record, std::size_t itemSize);
    void tally(const FbxRecord& record);
    void tallyItem();

    int items_ = 0;
    int joints_ = 0;
};

}  // namespace sinew
