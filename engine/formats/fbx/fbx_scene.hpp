/// The objects of an FBX 7, with their properties and the connections between them.
#pragma once

#include "engine/formats/fbx/fbx_records.hpp"

namespace sinew {

struct FbxObject {
    struct Link {
        const FbxObject* object;
        std::string_view property;  ///< of the parent; empty if the link is to the whole of it
    };

    const FbxRecord* record = nullptr;
    const FbxRecord* defaults = nullptr;  ///< the template for its kind, if there is one
    std::string name = {};
    std::string_view subtype = {};  ///< such as "LimbNode", "Mesh" or "Skin"
    std::vector<Link> children = {};
    std::vector<Link> parents = {};
    int rank = 0;     ///< among its brothers, which come in the order of their connections
    int number = -1;  ///< a model's node, or a shape's channel, once it has one

    /// Such as "Model", "Geometry" or "Deformer".
    [[nodiscard]] std::string_view kind() const { return record->name; }
    [[nodiscard]] const FbxRecord& operator[](std::string_view child) const { return (*record)[child]; }
    /// Of any subtype, if none is given.
    [[nodiscard]] std::vector<const FbxObject*> childrenOf(std::string_view wantedKind,
                                                           std::string_view wantedSubtype = {}) const;

    /// Its own, or else its template's, or else null. A property's values start at kFirstValue.
    [[nodiscard]] const FbxRecord* property(std::string_view wanted, bool takesDefault = true) const;
    [[nodiscard]] double real(std::string_view wanted, double otherwise) const;
    [[nodiscard]] std::int64_t whole(std::string_view wanted, std::int64_t otherwise) const;
    [[nodiscard]] Vec3 vector(std::string_view wanted, double otherwise) const;

    static constexpr int kFirstValue = 4;
};

struct FbxScene {
    FbxScene(std::string_view bytes, const std::string& source);
    FbxScene(const FbxScene&) = delete;
    FbxScene& operator=(const FbxScene&) = delete;

    FbxFile file;
    std::vector<FbxObject> objects;
    FbxObject settings;
    double ticksPerSecond = 46'186'158'000;
};

}  // namespace sinew
