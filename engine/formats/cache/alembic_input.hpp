/// The objects, properties and samples of an Alembic (Ogawa) archive, read on demand. Nothing in the file is trusted.
#pragma once

#include <atomic>

#include "engine/core/input_file.hpp"

namespace sinew {

struct TimeSampling {
    double cycle = 1;
    std::vector<double> times{0};  ///< [s]

    [[nodiscard]] bool isAcyclic() const { return cycle > 1e300; }
    [[nodiscard]] double at(int sample) const;
    /// The last of `samples` that is not after `time`, or the first.
    [[nodiscard]] int before(double time, int samples) const;
    [[nodiscard]] int nearest(double time, int samples) const;
};

struct StoredObject {
    std::string name;
    std::string metadata;
    std::uint64_t group = 0;
};

struct StoredProperty : StoredObject {
    enum Type : std::uint8_t {
        Bool = 0,
        Uint8 = 1,
        Int8 = 2,
        Uint32 = 5,
        Int32 = 6,
        Float32 = 10,
        Float64 = 11,
        String = 12
    };

    bool isCompound = false;
    bool isArray = false;
    int type = Bool;
    int extent = 0;
    int samples = 0;
    int firstChange = 0;
    int lastChange = 0;  ///< 0 if all samples are the same
    const TimeSampling* sampling = nullptr;

    [[nodiscard]] int sampleAt(double time) const { return sampling->nearest(time, samples); }
};

/// The value of `key` in a text of `key=value;...`, or nothing.
[[nodiscard]] std::string_view metadataValue(std::string_view metadata, std::string_view key);

class AlembicInput {
public:
    /// Says what is wrong with an HDF5 archive, an unfinished one, or a Git LFS pointer.
    explicit AlembicInput(const Path& path);

    [[nodiscard]] const StoredObject& top() const { return top_; }
    [[nodiscard]] const std::vector<TimeSampling>& samplings() const { return samplings_; }
    [[nodiscard]] std::vector<StoredObject> children(const StoredObject& object) const;
    /// Of an object or of a compound. Those without samples are left out.
    [[nodiscard]] std::vector<StoredProperty> properties(const StoredObject& object) const;
    [[nodiscard]] std::vector<StoredProperty> members(const StoredProperty& compound) const;

    [[nodiscard]] std::uint64_t byteCount(const StoredProperty& property, int sample) const {
        return valuesOf(property, sample).size;
    }
    /// The caller checks the property's type.
    template <class Item>
    [[nodiscard]] std::vector<Item> values(const StoredProperty& property, int sample) const {
        const Data data = valuesOf(property, sample);
        return file_.array<Item>(data.offset, data.size / sizeof(Item));
    }

    [[noreturn]] void fail(const std::string& what) const;
    [[nodiscard]] std::string source() const { return file_.path().string(); }

private:
    struct Data {
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };
    class Record;

    void checkHeader() const;
    [[nodiscard]] std::uint64_t childCount(std::uint64_t group) const;
    [[nodiscard]] std::uint64_t child(std::uint64_t group, std::uint64_t index) const;
    [[nodiscard]] Data dataAt(std::uint64_t reference) const;
    [[nodiscard]] Data valuesOf(const StoredProperty& property, int sample) const;
    [[nodiscard]] std::string metadataOf(Record& record, unsigned index, int width) const;
    [[nodiscard]] std::vector<StoredProperty> membersOf(std::uint64_t group) const;
    void spend(std::uint64_t bytes) const;

    InputFile file_;
    StoredObject top_;
    std::vector<TimeSampling> samplings_;
    std::vector<std::string> metadataTable_;
    /// Nodes may be shared, so a small file can describe a vast tree.
    mutable std::atomic<std::uint64_t> indexBytes_ = 0;
};

}  // namespace sinew
