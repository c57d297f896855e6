#include "engine/formats/cache/alembic_input.hpp"

#include <cstring>

#include "engine/core/text.hpp"
#include "engine/formats/cache/cache_reader.hpp"

namespace sinew {
namespace {

constexpr std::uint64_t kDataBit = std::uint64_t{1} << 63U;
constexpr std::uint64_t kKeyBytes = 16;
constexpr std::uint64_t kMostIndexBytes = 200'000'000;
constexpr std::uint64_t kMostSampleBytes = 1'000'000'000;
constexpr std::uint64_t kBytesForAHeader = 256;  // stands for the work of reading one, however short it is

}  // namespace

double TimeSampling::at(int sample) const {
    const int cycles = sample / count(times);
    return isAcyclic() ? times[std::min(sample, count(times) - 1)] : times[sample % count(times)] + cycle * cycles;
}

int TimeSampling::before(double time, int samples) const {
    int low = 0;
    for (int high = samples - 1; low < high;) {
        const int middle = (low + high + 1) / 2;
        if (at(middle) <= time + 1e-7)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

int TimeSampling::nearest(double time, int samples) const {
    const int low = before(time, samples);
    return low + 1 < samples && at(low + 1) - time < time - at(low) ? low + 1 : low;
}

std::string_view metadataValue(std::string_view metadata, std::string_view key) {
    for (const std::string_view pair : split(metadata, ";"))
        if (pair.starts_with(key) && pair.substr(key.size()).starts_with('=')) return pair.substr(key.size() + 1);
    return {};
}

/// A data node of the index, taken apart from its start.
class AlembicInput::Record {
public:
    Record(const AlembicInput& input, std::uint64_t reference) : input_(input) {
        const Data data = input.dataAt(reference);
        input.spend(data.size);
        bytes_ = input.file_.array<char>(data.offset, data.size);
    }
    [[nodiscard]] std::size_t left() const { return bytes_.size() - at_; }
    std::string text(std::size_t length) {
        if (length > left()) input_.fail("a header is cut short");
        at_ += length;
        return {bytes_.data() + at_ - length, length};
    }
    template <class Number = std::uint32_t>
    Number number(int width = sizeof(Number)) {
        Number value = 0;
        std::memcpy(&value, text(width).data(), width);
        return value;
    }

private:
    const AlembicInput& input_;
    std::vector<char> bytes_;
    std::size_t at_ = 0;
};

AlembicInput::AlembicInput(const Path& path) : file_(path) {
    checkHeader();
    const auto root = file_.number<std::uint64_t>(8);
    if (childCount(root) < 6 || Record(*this, child(root, 0)).number() != 0) fail("it is not laid out as Alembic");
    Record metadata(*this, child(root, 3));
    top_ = {"", metadata.text(metadata.left()), child(root, 2)};
    for (Record record(*this, child(root, 4)); record.left() > 0;) {
        spend(kBytesForAHeader);
        record.number();  // the most samples that use it
        TimeSampling sampling{record.number<double>(), {}};
        for (std::uint32_t left = record.number(); left > 0; --left) sampling.times.push_back(record.number<double>());
        const auto& times = sampling.times;
        if (times.empty() || !(sampling.cycle > 0) || (sampling.cycle > 1e9 && !sampling.isAcyclic()) ||
            !std::ranges::is_sorted(times) || !std::ranges::all_of(times, [](double t) { return std::abs(t) < 1e9; }))
            fail("a time sampling is not valid");
        samplings_.push_back(std::move(sampling));
    }
    if (samplings_.empty()) samplings_.emplace_back();
    for (Record record(*this, child(root, 5)); record.left() > 0 && metadataTable_.size() < 254;)
        metadataTable_.push_back(record.text(record.number(1)));
}

void AlembicInput::checkHeader() const {
    const std::vector<char> bytes = file_.array<char>(0, std::min<std::uint64_t>(file_.size(), 16));
    const std::string_view start(bytes.data(), bytes.size());
    if (start.starts_with("\x89HDF"))
        throw Error("{}: is Alembic in the old HDF5 form. Export it as Ogawa, or run `abcconvert -toOgawa`.", source());
    if (start.starts_with("version https"))
        throw Error("{}: is a Git LFS pointer, not the archive. Run `git lfs pull`.", source());
    if (start.size() < 16 || !start.starts_with("Ogawa"))
        throw Error("{}: is not an Alembic archive. Check that it is the right file.", source());
    if (start[5] != '\xFF')
        throw Error("{}: is unfinished: its export stopped, or is still running. Wait, or export it again.", source());
}

void AlembicInput::fail(const std::string& what) const {
    throw Error("{}: is damaged: {}. Export it again.", source(), what);
}

void AlembicInput::spend(std::uint64_t bytes) const {
    if ((indexBytes_ += bytes) > kMostIndexBytes)
        throw Error("{}: its index is over the limit of {} MB. Export only the character.", source(),
                    kMostIndexBytes / 1'000'000);
}

std::uint64_t AlembicInput::childCount(std::uint64_t group) const {
    if ((group & kDataBit) != 0) fail("data stands where a group should");
    if (group == 0) return 0;
    const auto children = file_.number<std::uint64_t>(group);
    file_.require(group + 8, children, 8);
    return children;
}

std::uint64_t AlembicInput::child(std::uint64_t group, std::uint64_t index) const {
    if (index >= childCount(group)) fail("a group lacks a child");
    return file_.number<std::uint64_t>(group + 8 + 8 * index);
}

AlembicInput::Data AlembicInput::dataAt(std::uint64_t reference) const {
    if ((reference & kDataBit) == 0) fail("a group stands where data should");
    const std::uint64_t offset = reference & ~kDataBit;
    if (offset == 0) return {};
    const Data data{offset + 8, file_.number<std::uint64_t>(offset)};
    file_.require(data.offset, data.size, 1);
    return data;
}

AlembicInput::Data AlembicInput::valuesOf(const StoredProperty& property, int sample) const {
    const std::uint64_t slot = property.lastChange == 0 || sample < property.firstChange
                                   ? 0
                                   : std::min(sample, property.lastChange) - property.firstChange + 1;
    const Data data = dataAt(child(property.group, property.isArray ? 2 * slot : slot));
    if (data.size > kMostSampleBytes)
        throw Error("{}: a sample of \"{}\" is over the limit of {} MB. Use a lighter model.", source(),
                    excerpt(property.name), kMostSampleBytes / 1'000'000);
    return data.size < kKeyBytes ? Data() : Data{data.offset + kKeyBytes, data.size - kKeyBytes};
}

std::string AlembicInput::metadataOf(Record& record, unsigned index, int width) const {
    constexpr unsigned kInline = 255;
    spend(kBytesForAHeader);
    if (index == kInline) return record.text(record.number(width));
    if (index > metadataTable_.size()) fail("a header names missing metadata");
    return index == 0 ? "" : metadataTable_[index - 1];
}

std::vector<StoredObject> AlembicInput::children(const StoredObject& object) const {
    constexpr std::size_t kHashBytes = 32;
    const std::uint64_t slots = childCount(object.group);
    if (slots < 3) return {};
    std::vector<StoredObject> objects;
    for (Record record(*this, child(object.group, slots - 1)); record.left() > kHashBytes;) {
        StoredObject& added = objects.emplace_back();
        added.name = record.text(record.number());
        added.metadata = metadataOf(record, record.number(1), 4);
        added.group = child(object.group, objects.size());
    }
    return objects;
}

std::vector<StoredProperty> AlembicInput::properties(const StoredObject& object) const {
    return membersOf(childCount(object.group) == 0 ? 0 : child(object.group, 0));
}

std::vector<StoredProperty> AlembicInput::members(const StoredProperty& compound) const {
    return membersOf(compound.isCompound ? compound.group : 0);
}

std::vector<StoredProperty> AlembicInput::membersOf(std::uint64_t group) const {
    const std::uint64_t slots = childCount(group);
    if (slots == 0) return {};
    std::vector<StoredProperty> found;
    std::uint64_t index = 0;
    for (Record record(*this, child(group, slots - 1)); record.left() > 0; ++index) {
        const std::uint32_t fields = record.number();
        const auto bits = [&](unsigned first, unsigned length) { return fields >> first & ((1U << length) - 1); };
        const int width = 1 << std::min(bits(2, 2), 2U);
        const auto sampleNumber = [&] {
            const std::uint32_t number = record.number(width);
            if (number > kMostCacheSamples)
                throw Error("{}: has over {} samples. Split the shot.", source(), kMostCacheSamples);
            return static_cast<int>(number);
        };
        StoredProperty property;
        property.isCompound = bits(0, 2) == 0;
        property.isArray = bits(0, 2) > 1;
        if (!property.isCompound) {
            property.type = static_cast<int>(bits(4, 4));
            property.extent = static_cast<int>(bits(12, 8));
            property.samples = sampleNumber();
            const bool isConstant = bits(11, 1) != 0;
            property.firstChange = bits(9, 1) != 0 ? sampleNumber() : static_cast<int>(!isConstant);
            property.lastChange = bits(9, 1) != 0 ? sampleNumber() : isConstant ? 0 : std::max(property.samples - 1, 0);
            const std::uint32_t sampling = bits(8, 1) != 0 ? record.number(width) : 0;
            if (sampling >= samplings_.size()) fail("a property names a missing time sampling");
            if (property.lastChange > 0 && property.firstChange > property.lastChange)
                fail("a sample range is reversed");
            property.sampling = &samplings_[sampling];
        }
        property.name = record.text(record.number(width));
        property.metadata = metadataOf(record, bits(20, 8), width);
        property.group = child(group, index);
        if (property.isCompound || property.samples > 0) found.push_back(std::move(property));
    }
    return found;
}

}  // namespace sinew
