#include "engine/formats/export/alembic_archive.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/bytes.hpp"

namespace sinew {
namespace {

using Kind = AlembicProperty::Kind;
using Reference = OgawaWriter::Reference;
constexpr std::uint32_t kInlineMetadata = 255;

Bytes& putText(Bytes& bytes, const std::string& text) {
    return bytes.put(static_cast<std::uint32_t>(text.size())).text(text);
}

bool isConstant(const AlembicProperty& property) {
    return std::ranges::all_of(property.samples, [&](Reference sample) { return sample == property.samples[0]; });
}

void putHeader(Bytes& headers, const AlembicProperty& property) {
    constexpr std::uint32_t kFourByteIntegers = 2U << 2U;
    constexpr std::uint32_t kHasTimeSampling = 1U << 8U;
    constexpr std::uint32_t kHomogeneous = 1U << 10U;
    constexpr std::uint32_t kConstant = 1U << 11U;  // importers tell fixed topology by this flag alone
    std::uint32_t fields = static_cast<std::uint32_t>(property.kind) | kFourByteIntegers;
    if (!property.metadata.empty()) fields |= kInlineMetadata << 20U;
    if (property.kind == Kind::Compound) {
        headers.put(fields);
    } else {
        fields |= static_cast<std::uint32_t>(property.type) << 4U | static_cast<std::uint32_t>(property.extent) << 12U;
        fields |= kHasTimeSampling | (isConstant(property) ? kConstant : 0);
        if (property.kind == Kind::Scalar || property.extent == 1) fields |= kHomogeneous;
        headers.put(fields).put(static_cast<std::uint32_t>(property.samples.size())).put<std::uint32_t>(1);
    }
    putText(headers, property.name);
    if (!property.metadata.empty()) putText(headers, property.metadata);
}

std::vector<Reference> storedSamples(const AlembicProperty& property) {
    std::vector<Reference> stored;
    for (const Reference sample :
         std::span(property.samples).first(isConstant(property) ? 1 : property.samples.size())) {
        stored.push_back(sample);
        if (property.kind == Kind::Array) stored.push_back(OgawaWriter::kEmptyData);  // one dimension, implied
    }
    return stored;
}

}  // namespace

AlembicProperty& AlembicProperty::addCompound(std::string memberName, std::string memberMetadata) {
    return addValues(std::move(memberName), std::move(memberMetadata), Kind::Compound, Type::Bool, 0);
}

AlembicProperty& AlembicProperty::addValues(std::string memberName, std::string memberMetadata, Kind memberKind,
                                            Type memberType, int memberExtent) {
    return members.emplace_back(AlembicProperty{
        std::move(memberName), std::move(memberMetadata), memberKind, memberType, memberExtent, {}, {}});
}

AlembicObject& AlembicObject::addChild(std::string childName, std::string childMetadata) {
    return children.emplace_back(AlembicObject{std::move(childName), std::move(childMetadata), {}, {}});
}

AlembicArchive::AlembicArchive(const StagedPath& path, int firstFrame, double fps, int samplesPerFrame)
    : file_(path), firstFrame_(firstFrame), fps_(fps), samplesPerFrame_(samplesPerFrame) {}

void AlembicArchive::addSample(AlembicProperty& property, std::span<const std::byte> values) {
    const Digest key = murmurHash(values);
    const bool repeats = !property.samples.empty() && key == property.lastKey;
    property.samples.push_back(repeats ? property.samples.back() : file_.data(bytesOf(key), values));
    property.lastKey = key;
    property.contentHash = murmurHash(bytesOf(std::array{property.contentHash, key}));
}

AlembicArchive::Written AlembicArchive::writeCompound(const AlembicProperty& compound) {
    if (compound.members.empty()) return {0, {murmurHash({})}};
    std::vector<Reference> children;
    std::vector<Digest> hashes;
    Bytes headers;
    for (const AlembicProperty& member : compound.members) {
        const Written written = member.kind == Kind::Compound
                                    ? writeCompound(member)
                                    : Written{file_.group(storedSamples(member)), {member.contentHash}};
        children.push_back(written.group);
        hashes.push_back(written.hashes[0]);
        putHeader(headers, member);
        if (!isConstant(member))
            mostSamples_ = std::max(mostSamples_, static_cast<std::uint32_t>(member.samples.size()));
    }
    hashes.push_back(murmurHash(headers));
    children.push_back(file_.data(headers));
    return {file_.group(children), {murmurHash(bytesOf(hashes))}};
}

/// Houdini takes an object's hashes as its identity, so they cover all its content.
AlembicArchive::Written AlembicArchive::writeObject(const AlembicObject& object) {
    const Written properties = writeCompound(object.properties);
    std::vector<Reference> children{properties.group};
    Bytes headers;
    Bytes childIdentities;
    for (const AlembicObject& child : object.children) {
        const Written written = writeObject(child);
        children.push_back(written.group);
        putText(putText(headers, child.name).put<std::uint8_t>(kInlineMetadata), child.metadata);
        childIdentities.text(child.name).raw(bytesOf(written.hashes));
    }
    const std::vector hashes{properties.hashes[0], murmurHash(childIdentities)};
    children.push_back(file_.data(headers, bytesOf(hashes)));
    return {file_.group(children), hashes};
}

void AlembicArchive::finish() {
    constexpr std::int32_t kLayoutVersion = 0;
    constexpr std::int32_t kLibraryVersion = 10812;
    const Reference top = writeObject(top_).group;
    Bytes samplings;  // the first is Alembic's fixed default; the second is ours
    samplings.put<std::uint32_t>(0).put(1.0).put<std::uint32_t>(1).put(0.0);
    samplings.put(mostSamples_).put(1 / (fps_ * samplesPerFrame_)).put<std::uint32_t>(1).put(firstFrame_ / fps_);
    const std::string metadata = fmt::format("_ai_Application=Sinew;_ai_DCC_FPS={:f}", fps_);
    const std::array root{file_.data(Bytes().put(kLayoutVersion)),
                          file_.data(Bytes().put(kLibraryVersion)),
                          top,
                          file_.data(bytesOf(metadata)),
                          file_.data(samplings),
                          OgawaWriter::kEmptyData};
    file_.finish(file_.group(root));
}

}  // namespace sinew
