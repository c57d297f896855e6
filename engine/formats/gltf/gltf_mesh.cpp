#include "engine/formats/gltf/gltf_mesh.hpp"

#include <fmt/core.h>

#include "engine/formats/gltf/gltf_primitive.hpp"

namespace sinew {
namespace {

/// glTF numbers its sets, and these are the names that Blender gives them.
std::string numberedSetName(const char* stem, int number) {
    return number == 0 ? stem : fmt::format("{}.{:03}", stem, number);
}

/// Every set has a value for each point so far, and a primitive that lacks one gets zeros, or white.
void addCornerSets(const GltfPrimitive& primitive, std::size_t firstPoint, bool isColour,
                   std::vector<CornerSet>& sets) {
    const Vec4f missing = Vec4f::Constant(isColour ? 1 : 0);
    for (int s = 0;; ++s) {
        const GltfArray<float> own = isColour ? primitive.attribute(fmt::format("COLOR_{}", s), 3, 4)
                                              : primitive.attribute(fmt::format("TEXCOORD_{}", s), 2, 2);
        if (s == count(sets) && own.values.empty()) return;
        if (s == count(sets)) sets.push_back({numberedSetName(isColour ? "Color" : "UVMap", s), isColour, {}, {}});
        std::vector<Vec4f>& values = sets[s].values;
        values.resize(firstPoint + primitive.vertexCount(), missing);
        for (int v = 0; v < own.size(); ++v) {
            Vec4f& value = values[firstPoint + v];
            std::copy_n(own.row(v), own.width, value.data());
            if (!isColour) value.y() = 1 - value.y();
        }
    }
}

void addInfluences(const GltfPrimitive& primitive, const GltfValue& json, Weights& weights) {
    std::vector<std::vector<Influence>> rows(primitive.vertexCount());
    for (int s = 0;; ++s) {
        const GltfArray<float> joints = primitive.attribute(fmt::format("JOINTS_{}", s), 1, 4);
        const GltfArray<float> shares =
            primitive.attribute(fmt::format("WEIGHTS_{}", s), joints.width, joints.values.empty() ? 4 : joints.width);
        if (joints.values.empty() || shares.values.empty()) break;
        for (std::size_t i = 0; i < joints.values.size(); ++i) {
            if (shares.values[i] <= 0) continue;
            if (joints.values[i] < 0 || joints.values[i] >= kMostCharacterJoints)
                json.fail("is bound to a missing joint");
            rows[i / joints.width].push_back({static_cast<int>(joints.values[i]), shares.values[i]});
        }
    }
    for (const std::vector<Influence>& row : rows) weights.push(row);
}

void addMorphDeltas(const GltfPrimitive& primitive, int firstPoint, std::vector<Morph>& morphs) {
    for (Morph& morph : morphs) {
        const GltfArray<float> deltas = primitive.deltas(morph.channel);
        for (int v = 0; v < deltas.size(); ++v) {
            if (Vec3f(deltas.row(v)).isZero(0)) continue;
            morph.targets[0].points.push_back(firstPoint + v);
            morph.targets[0].deltas.emplace_back(deltas.row(v));
        }
    }
}

}  // namespace

int morphCount(const GltfValue& mesh) {
    int morphs = 0;
    for (const GltfValue& primitive : mesh["primitives"].elements())
        morphs = std::max(morphs, primitive["targets"].size());
    return morphs;
}

AssetMesh readGltfMesh(GltfFile& file, const GltfValue& json) {
    AssetMesh mesh;
    const GltfValue names = (json["extras"]["targetNames"] ? json : json["primitives"].at(0))["extras"]["targetNames"];
    for (int m = 0, morphs = morphCount(json); m < morphs; ++m) mesh.morphs.push_back({names.at(m).text(), m, {{}}});
    std::vector<CornerSet> colours;
    const int materials = file["materials"].size();
    for (const GltfValue& part : json["primitives"].elements()) {
        if (!hasTriangles(part)) continue;
        const GltfPrimitive primitive(file, part);
        const int first = count(mesh.points);
        const GltfArray<float> positions = primitive.attribute("POSITION", 3, 3);
        for (int v = 0; v < positions.size(); ++v) mesh.points.emplace_back(positions.row(v));
        for (const int corner : primitive.corners) mesh.polygons.cornerPoints.push_back(first + corner);
        mesh.faceMaterials.resize(mesh.polygons.cornerPoints.size() / 3,
                                  part["material"] ? part["material"].index(materials) : materials);
        addCornerSets(primitive, first, false, mesh.polygons.sets);
        addCornerSets(primitive, first, true, colours);
        addInfluences(primitive, part, mesh.weights);
        addMorphDeltas(primitive, first, mesh.morphs);
    }
    mesh.polygons.faceSizes.assign(mesh.faceMaterials.size(), 3);
    mesh.polygons.sets.insert(mesh.polygons.sets.end(), colours.begin(), colours.end());
    file.limits.addNumbers(static_cast<double>(mesh.polygons.sets.size()) * count(mesh.polygons.cornerPoints));
    for (CornerSet& set : mesh.polygons.sets) set.corners = mesh.polygons.cornerPoints;
    return mesh;
}

}  // namespace sinew
