#include "engine/formats/fbx/fbx_records.hpp"

#include <zlib.h>

#include <charconv>

#include "engine/core/bytes.hpp"
#include "engine/core/error.hpp"
#include "engine/core/input_file.hpp"
#include "engine/core/text.hpp"

namespace sinew {
namespace {

constexpr std::string_view kFbxBlanks = " \t\r\n";
constexpr int kMostFbxItems = 50'000'000;

/// In bytes, of a number or of an array's item; 0 for any other type.
std::size_t sizeOfFbxType(char type) {
    const auto isOf = [&](std::string_view letters) { return letters.find(type) != std::string_view::npos; };
    return isOf("BCZbc") ? 1 : type == 'Y' ? 2 : isOf("IFif") ? 4 : isOf("LDld") ? 8 : 0;
}

/// Also comments, which run from a semicolon to the line's end.
void skipFbxBlanks(std::string_view& rest) {
    while (rest.remove_prefix(std::min(rest.find_first_not_of(kFbxBlanks), rest.size())), rest.starts_with(';'))
        rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
}

std::string_view takePrefix(std::string_view& rest, std::size_t size) {
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(taken.size());
    return taken;
}

/// The values of an array in a text file, whose bytes are `a: 1,2,3`.
template <class Visit>
void visitTextArray(std::string_view rest, const Visit& visit) {
    rest.remove_prefix(rest.find(':') + 1);
    while (skipFbxBlanks(rest), !rest.empty()) {
        const std::string_view word = takePrefix(rest, rest.find_first_of(", \t\r\n"));
        if (word.empty())
            rest.remove_prefix(1);
        else
            visit(FbxValue{'W', 0, false, word});
    }
}

}  // namespace

double FbxValue::number() const {
    if (type == 'D') return numberAt<double>(bytes, 0);
    if (type == 'F') return numberAt<float>(bytes, 0);
    if (type != 'W') return static_cast<double>(whole());
    return parseNumber(bytes).value_or(std::numeric_limits<double>::quiet_NaN());
}

std::int64_t FbxValue::whole() const {
    if (type == 'L') return numberAt<std::int64_t>(bytes, 0);
    if (type == 'I') return numberAt<std::int32_t>(bytes, 0);
    if (type == 'Y') return numberAt<std::int16_t>(bytes, 0);
    if (type == 'B' || type == 'C' || type == 'Z') return numberAt<std::uint8_t>(bytes, 0);
    if (type == 'D' || type == 'F') return std::abs(number()) < 1e18 ? static_cast<std::int64_t>(number()) : 0;
    std::int64_t value = 0;
    if (type == 'W') std::from_chars(bytes.data(), bytes.data() + bytes.size(), value);
    return value;
}

const FbxRecord& FbxRecord::operator[](std::string_view child) const {
    static const FbxRecord kNone;
    const auto found = std::ranges::find(children, child, &FbxRecord::name);
    return found == children.end() ? kNone : *found;
}

FbxFile::FbxFile(std::string_view bytes, std::string name)
    : source(std::move(name)), limits(source), isText(!bytes.starts_with("Kaydara FBX Binary")) {
    constexpr std::size_t kFileHeader = 27;
    constexpr std::int64_t kFirstWideVersion = 7500;
    const auto requireVersion = [&](std::int64_t version) {
        if (version > 0 && version < 7000)
            throw Error("{}: is FBX {}.{}, which Sinew does not read. Export it as FBX 2011 or later.", source,
                        version / 1000, version / 100 % 10);
    };
    if (isText) {
        std::string_view rest = asText(bytes, source);
        readText(rest, root, 0);
        requireVersion(root["FBXHeaderExtension"]["FBXVersion"].value().whole());
        return;
    }
    const std::int64_t version = numberAt<std::uint32_t>(bytes, kFileHeader - 4);
    requireVersion(version);
    if (version >= kFirstWideVersion)
        readBinary<std::uint64_t>(bytes, kFileHeader, root, 0);
    else
        readBinary<std::uint32_t>(bytes, kFileHeader, root, 0);
}

void FbxFile::fail(const std::string& what) const { throw Error("{}: {}. Export it again.", source, what); }

void FbxFile::tallyItem() {
    if (++items_ > kMostFbxItems)
        throw Error("{}: has over {} records and values. Export only the character.", source, kMostFbxItems);
}

void FbxFile::tally(const FbxRecord& record) {
    tallyItem();
    if (record.name == "PolygonVertexIndex") limits.addVertices(record.value().length);
    if (record.name == "KeyTime") limits.requireKeys(record.value().length);
    if (record.name == "Model" && record.text(2) == "LimbNode") limits.requireJoints(++joints_);
}

/// A letter for its type, then a number; a size and a string; or a length, an encoding, a size and an array.
FbxValue FbxFile::takeBinaryValue(std::string_view& rest) const {
    FbxValue value{takePrefix(rest, 1)[0]};
    std::size_t size = sizeOfFbxType(value.type);
    if (value.type == 'S' || value.type == 'R') {
        size = numberAt<std::uint32_t>(takePrefix(rest, 4), 0);
    } else if (size == 0) {
        fail("is damaged: it has a value of no known type");
    } else if (value.type >= 'a') {
        value.length = numberAt<std::uint32_t>(takePrefix(rest, 4), 0);
        value.isDeflated = numberAt<std::uint32_t>(takePrefix(rest, 4), 0) != 0;
        size = numberAt<std::uint32_t>(takePrefix(rest, 4), 0);
    }
    if (size > rest.size()) fail("is damaged: a value reaches past its record");
    value.bytes = takePrefix(rest, size);
    return value;
}

/// A record holds its end, the count and size of its values, its name, the values, and then its children. `file` ends
/// where the parent does.
template <class Word>
void FbxFile::readBinary(std::string_view file, std::size_t at, FbxRecord& parent, int depth) {
    constexpr std::size_t kRecordHeader = 3 * sizeof(Word) + 1;
    limits.requireDepth(depth);
    while (at + kRecordHeader <= file.size()) {
        const std::size_t end = numberAt<Word>(file, at);
        const std::size_t valueBytes = numberAt<Word>(file, at + 2 * sizeof(Word));
        const std::size_t nameBytes = numberAt<std::uint8_t>(file, at + 3 * sizeof(Word));
        if (end == 0) return;  // zeros close a list
        at += kRecordHeader;
        if (end > file.size() || valueBytes > end || at + nameBytes + valueBytes > end)
            throw Error("{}: is truncated or damaged at byte {}. Copy or export it again.", source, at);
        FbxRecord& record = parent.children.emplace_back();
        record.name = file.substr(at, nameBytes);
        for (std::string_view rest = file.substr(at + nameBytes, valueBytes); !rest.empty(); tallyItem())
            record.values.push_back(takeBinaryValue(rest));
        tally(record);
        readBinary<Word>(file.substr(0, end), at + nameBytes + valueBytes, record, depth + 1);
        at = end;
    }
}

FbxValue FbxFile::takeTextValue(std::string_view& rest) const {
    if (!rest.starts_with('"') && !rest.starts_with('*'))
        return {'W', 0, false, takePrefix(rest, rest.find_first_of(",{}; \t\r\n"))};
    FbxValue value{takePrefix(rest, 1)[0] == '"' ? 'S' : 'A'};
    if (value.type == 'A') {
        std::from_chars(rest.data(), rest.data() + rest.size(), value.length);
        takePrefix(rest, rest.find('{'));
        takePrefix(rest, 1);
    }
    value.bytes = takePrefix(rest, rest.find(value.type == 'A' ? '}' : '"'));
    if (takePrefix(rest, 1).empty()) fail("is truncated");
    return value;
}

/// A record is `Name: value, value`, which may go on after a comma, and then perhaps its children in braces.
void FbxFile::readText(std::string_view& rest, FbxRecord& parent, int depth) {
    limits.requireDepth(depth);
    const auto skipSpaces = [&] { takePrefix(rest, rest.find_first_not_of(" \t")); };
    while (skipFbxBlanks(rest), !rest.empty() && !rest.starts_with('}')) {
        FbxRecord& record = parent.children.emplace_back();
        record.name = takePrefix(rest, rest.find_first_of(":\r\n"));
        if (takePrefix(rest, 1) != ":")
            fail(fmt::format("is not an FBX, or is damaged at \"{}\"", excerpt(record.name)));
        for (skipSpaces();; tallyItem()) {
            if (const FbxValue value = takeTextValue(rest); value.type != 'W' || !value.bytes.empty())
                record.values.push_back(value);
            skipSpaces();
            if (!rest.starts_with(',')) break;
            rest.remove_prefix(1);
            skipFbxBlanks(rest);
        }
        tally(record);
        skipFbxBlanks(rest);
        if (!rest.starts_with('{')) continue;
        rest.remove_prefix(1);
        readText(rest, record, depth + 1);
        if (takePrefix(rest, 1).empty()) fail("is truncated");
    }
}

std::string FbxFile::unpack(const FbxRecord& record, std::size_t itemSize) {
    constexpr std::size_t kMostDeflation = 1032;  // bytes from one byte
    const FbxValue value = record.value();
    uLongf size = value.length * itemSize;
    if (size > value.bytes.size() * (value.isDeflated ? kMostDeflation : 1))
        fail(fmt::format("its {} are cut short", excerpt(record.name)));
    if (!value.isDeflated || size == 0) return std::string(value.bytes.substr(0, size));
    std::string bytes(size, '\0');
    if (uncompress(reinterpret_cast<Bytef*>(bytes.data()), &size, reinterpret_cast<const Bytef*>(value.bytes.data()),
                   value.bytes.size()) != Z_OK ||
        size != bytes.size())
        fail(fmt::format("its {} cannot be decompressed", excerpt(record.name)));
    return bytes;
}

template <class Number>
std::vector<Number> FbxFile::array(const FbxRecord& record) {
    const FbxValue stored = record.value();
    limits.addNumbers(stored.length);
    std::vector<Number> numbers;
    const auto add = [&](const FbxValue& value) {
        if constexpr (std::is_integral_v<Number>) {
            numbers.push_back(static_cast<Number>(value.whole()));
        } else {
            const double number = value.number();
            if (!(std::abs(number) < 1e30)) fail(fmt::format("one of its {} is not a number", excerpt(record.name)));
            numbers.push_back(static_cast<Number>(number));
        }
    };
    if (stored.type == 'A') {
        visitTextArray(stored.bytes, add);
        if (numbers.size() != stored.length)
            fail(fmt::format("its {} are not as many as it says", excerpt(record.name)));
    } else if (stored.type >= 'a') {
        const std::size_t size = sizeOfFbxType(stored.type);
        const std::string bytes = unpack(record, size);
        const auto type = static_cast<char>(stored.type - 'a' + 'A');
        numbers.reserve(stored.length);
        for (std::size_t at = 0; at < bytes.size(); at += size) add({type, 0, false, {&bytes[at], size}});
    }
    return numbers;
}

std::vector<std::uint32_t> FbxFile::words(const FbxRecord& record) {
    const FbxValue stored = record.value();
    limits.addNumbers(stored.length);
    std::vector<std::uint32_t> all;
    if (stored.type == 'A') {
        // From FBX 7.2 on, text has each float's bits as an integer.
        const bool hasBits = root["FBXHeaderExtension"]["FBXVersion"].value().whole() >= 7200;
        visitTextArray(stored.bytes, [&](const FbxValue& value) {
            all.push_back(hasBits && value.bytes.find('.') == std::string_view::npos
                              ? static_cast<std::uint32_t>(value.whole())
                              : std::bit_cast<std::uint32_t>(static_cast<float>(value.number())));
        });
    } else if (stored.type == 'f' || stored.type == 'i') {
        const std::string bytes = unpack(record, 4);
        for (std::size_t at = 0; at < bytes.size(); at += 4) all.push_back(numberAt<std::uint32_t>(bytes, at));
    }
    return all;
}

template std::vector<double> FbxFile::array(const FbxRecord&);
template std::vector<float> FbxFile::array(const FbxRecord&);
template std::vector<int> FbxFile::array(const FbxRecord&);
template std::vector<std::int64_t> FbxFile::array(const FbxRecord&);

}  // namespace sinew
