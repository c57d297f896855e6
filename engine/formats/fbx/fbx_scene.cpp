#include "engine/formats/fbx/fbx_scene.hpp"

#include <charconv>
#include <map>

namespace sinew {
namespace {

/// A name is stored with its class, as "Model::hip" in text and "hip\0\1Model" otherwise. Exporters write FBXASC and
/// three digits for a byte that they take to be unsafe.
std::string objectName(std::string_view stored, bool isText) {
    constexpr std::string_view kEscape = "FBXASC";
    constexpr std::string_view kQuote = "&quot;";
    const std::size_t colons = stored.find("::");
    stored =
        isText && colons != std::string_view::npos ? stored.substr(colons + 2) : stored.substr(0, stored.find('\0'));
    std::string name;
    while (!stored.empty()) {
        int byte = 0;
        const std::string_view digits = stored.starts_with(kEscape) ? stored.substr(kEscape.size(), 3) : "";
        const char* end = digits.data() + digits.size();
        const bool isEscape = digits.size() == 3 && std::from_chars(digits.data(), end, byte).ptr == end && byte > 0;
        const bool isQuote = isText && stored.starts_with(kQuote);
        name += isEscape ? static_cast<char>(byte) : isQuote ? '"' : stored[0];
        stored.remove_prefix(isEscape ? kEscape.size() + 3 : isQuote ? kQuote.size() : 1);
    }
    return name;
}

}  // namespace

std::vector<const FbxObject*> FbxObject::childrenOf(std::string_view wantedKind, std::string_view wantedSubtype) const {
    std::vector<const FbxObject*> found;
    for (const Link& link : children)
        if (link.object->kind() == wantedKind && (wantedSubtype.empty() || link.object->subtype == wantedSubtype))
            found.push_back(link.object);
    return found;
}

const FbxRecord* FbxObject::property(std::string_view wanted, bool takesDefault) const {
    for (const FbxRecord* holder : {record, takesDefault ? defaults : nullptr}) {
        if (holder == nullptr) continue;
        for (const FbxRecord& list : holder->children)
            for (const FbxRecord& entry : list.children)
                if (list.name == "Properties70" && entry.text() == wanted) return &entry;
    }
    return nullptr;
}

double FbxObject::real(std::string_view wanted, double otherwise) const {
    const FbxRecord* found = property(wanted);
    return found != nullptr ? found->value(kFirstValue).number() : otherwise;
}

std::int64_t FbxObject::whole(std::string_view wanted, std::int64_t otherwise) const {
    const FbxRecord* found = property(wanted);
    return found != nullptr ? found->value(kFirstValue).whole() : otherwise;
}

Vec3 FbxObject::vector(std::string_view wanted, double otherwise) const {
    Vec3 value = Vec3::Constant(otherwise);
    if (const FbxRecord* found = property(wanted))
        for (int axis = 0; axis < 3; ++axis) value[axis] = found->value(kFirstValue + axis).number();
    return value;
}

FbxScene::FbxScene(std::string_view bytes, const std::string& source)
    : file(bytes, source), settings{&file.root["GlobalSettings"]} {
    // FBX 2019.5 brought a coarser tick, which a file chooses here.
    constexpr std::int64_t kOldTicks = 127;
    const FbxRecord& header = file.root["FBXHeaderExtension"];
    const FbxRecord& ticks = header["OtherFlags"]["TCDefinition"];
    if (header["FBXHeaderVersion"].value().whole() >= 1004 && ticks && ticks.value().whole() != kOldTicks)
        ticksPerSecond = 141'120'000;

    std::map<std::string_view, const FbxRecord*> templates;
    for (const FbxRecord& type : file.root["Definitions"].children) templates[type.text()] = &type["PropertyTemplate"];
    if (!file.root["Objects"]) file.fail("is not an FBX, or has no objects");
    std::map<std::int64_t, int> numbers;
    for (const FbxRecord& record : file.root["Objects"].children) {
        numbers[record.value().whole()] = count(objects);
        objects.push_back({&record, templates[record.name], objectName(record.text(1), file.isText), record.text(2)});
    }
    for (int order = 0; const FbxRecord& link : file.root["Connections"].children) {
        const auto child = numbers.find(link.value(1).whole());
        const auto parent = numbers.find(link.value(2).whole());
        if (!link.text().starts_with('O') || child == numbers.end()) continue;
        if (link.text(3).empty() && (parent == numbers.end() || objects[parent->second].kind() == "Model"))
            objects[child->second].rank = ++order;
        if (parent == numbers.end()) continue;
        objects[parent->second].children.push_back({&objects[child->second], link.text(3)});
        objects[child->second].parents.push_back({&objects[parent->second], link.text(3)});
    }
}

}  // namespace sinew
