/// Alembic's objects and properties, streamed: samples go to the file as they come, and the tree follows at the end.
#pragma once

#include <list>

#include "engine/formats/export/ogawa_writer.hpp"

namespace sinew {

struct AlembicProperty {
    enum class Kind : std::uint8_t { Compound = 0, Scalar = 1, Array = 2 };
    enum class Type : std::uint8_t { Bool = 0, Uint8 = 1, Uint32 = 5, Int32 = 6, Float32 = 10, Float64 = 11 };

    std::string name;
    std::string metadata;
    Kind kind = Kind::Compound;
    Type type = Type::Bool;
    int extent = 0;
    std::list<AlembicProperty> members;  ///< a list, so that references to members last

    std::vector<OgawaWriter::Reference> samples;
    Digest lastKey{};
    Digest contentHash{};

    AlembicProperty& addCompound(std::string memberName, std::string memberMetadata);
    AlembicProperty& addValues(std::string memberName, std::string memberMetadata, Kind memberKind, Type memberType,
                               int memberExtent);
};

struct AlembicObject {
    std::string name;
    std::string metadata;
    AlembicProperty properties;
    std::list<AlembicObject> children;

    AlembicObject& addChild(std::string childName, std::string childMetadata);
};

/// Every property is sampled at the same frames, or once.
class AlembicArchive {
public:
    AlembicArchive(const StagedPath& path, int firstFrame, double fps, int samplesPerFrame);

    [[nodiscard]] AlembicObject& top() { return top_; }
    /// A sample equal to the one before takes no room.
    void addSample(AlembicProperty& property, std::span<const std::byte> values);
    void finish();

private:
    struct Written {
        OgawaWriter::Reference group;
        std::vector<Digest> hashes;
    };
    Written writeCompound(const AlembicProperty& compound);
    Written writeObject(const AlembicObject& object);

    OgawaWriter file_;
    AlembicObject top_;
    int firstFrame_;
    double fps_;
    int samplesPerFrame_;
    std::uint32_t mostSamples_ = 1;
};

}  // namespace sinew
