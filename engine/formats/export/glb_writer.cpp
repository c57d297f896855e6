#include "engine/formats/export/glb_writer.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "engine/core/bytes.hpp"
#include "engine/core/error.hpp"

namespace sinew {
namespace {

using GlbJson = nlohmann::ordered_json;

/// One mesh's faces of one material, with a vertex for each pair of a point and a UV.
struct GlbPrimitive {
    std::vector<int> points;  ///< by vertex, the surface's
    std::vector<Vec2f> uvs;
    std::vector<std::uint32_t> indices;
    std::map<std::pair<int, int>, std::uint32_t> numbers;

    [[nodiscard]] std::vector<Vec3f> gather(std::span<const Vec3f> values) const {
        std::vector<Vec3f> own;
        own.reserve(points.size());
        for (const int p : points) own.push_back(values[p]);
        return own;
    }
};

/// By mesh, then by material. A colour texture's placing goes into the UVs.
std::vector<std::map<int, GlbPrimitive>> glbPrimitives(const Character& character) {
    std::vector<std::map<int, GlbPrimitive>> meshes(character.meshes.size());
    for (int t = 0; t < count(character.triangleOrigins); ++t) {
        const TriangleOrigin& origin = character.triangleOrigins[t];
        const Polygons& polygons = character.meshes[origin.mesh].polygons;
        const int material = character.meshes[origin.mesh].faceMaterials[origin.face];
        GlbPrimitive& primitive = meshes[origin.mesh][material];
        for (int c = 0; c < 3; ++c) {
            const int uv = polygons.cornerUvs.empty() ? -1 : polygons.cornerUvs[origin.corners[c]];
            const auto [entry, isNew] =
                primitive.numbers.try_emplace({polygons.cornerPoints[origin.corners[c]], uv}, count(primitive.points));
            primitive.indices.push_back(entry->second);
            if (isNew) primitive.points.push_back(character.surface.triangles[t][c]);
            if (!isNew || uv < 0) continue;
            const Vec2f placed =
                character.materials[material].textures[kColourTexture].uvTransform * polygons.uvs[uv].homogeneous();
            primitive.uvs.emplace_back(placed.x(), 1 - placed.y());
        }
    }
    return meshes;
}

class GlbBuilder {
public:
    GlbBuilder(const Character& character, const GlbClip& clip) : character_(character), clip_(clip) {
        json_ = {{"asset", {{"version", "2.0"}, {"generator", "Sinew"}}},
                 {"scene", 0},
                 {"animations", {{{"name", clip.name}}}}};
        std::vector<float> times;
        times.reserve(clip.poses.size());
        for (int f = 0; f < count(clip.poses); ++f) times.push_back(static_cast<float>(f / clip.fps));
        times_ = addArray(bytesOf(times), count(times), "SCALAR");
        json_["accessors"][times_].update({{"min", {times.front()}}, {"max", {times.back()}}});
        addSkeleton();
        for (const Material& material : character.materials) addMaterial(material);
        addMeshes();
    }

    void write(const StagedPath& path) {
        json_["buffers"] = {{{"byteLength", binary_.size()}}};
        std::string text = json_.dump(-1, ' ', false, GlbJson::error_handler_t::replace);
        text.resize((text.size() + 3) / 4 * 4, ' ');
        const std::size_t size = 28 + text.size() + binary_.size();
        if (size > UINT32_MAX)
            throw Error("{}: would be over 4 GB. Raise --morph-error, or write fewer frames.", path.target.string());
        OutputFile file(path);
        file.write(Bytes()
                       .text("glTF")
                       .put<std::uint32_t>(2)
                       .put<std::uint32_t>(size)
                       .put<std::uint32_t>(text.size())
                       .text("JSON")
                       .text(text)
                       .put<std::uint32_t>(binary_.size())
                       .text("BIN")
                       .put<char>(0));
        file.write(binary_);
        file.close();
    }

private:
    static constexpr int kUnsignedShort = 5123;
    static constexpr int kUnsignedInt = 5125;
    static constexpr int kFloat = 5126;

    int append(const char* list, GlbJson item) {
        json_[list].push_back(std::move(item));
        return count(json_[list]) - 1;
    }

    int addView(std::span<const std::byte> bytes) {
        const std::size_t offset = binary_.size();
        binary_.insert(binary_.end(), bytes.begin(), bytes.end());
        binary_.resize((binary_.size() + 3) / 4 * 4);
        return append("bufferViews", {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", bytes.size()}});
    }

    int addArray(std::span<const std::byte> bytes, int size, const char* type, int component = kFloat) {
        return append("accessors",
                      {{"bufferView", addView(bytes)}, {"componentType", component}, {"count", size}, {"type", type}});
    }

    /// Sparse, where most are zero.
    int addVectors(const std::vector<Vec3f>& vectors) {
        std::vector<std::uint32_t> indices;
        std::vector<Vec3f> values;
        for (int i = 0; i < count(vectors); ++i) {
            if (vectors[i].isZero(0) && i > 0) continue;
            indices.push_back(i);
            values.push_back(vectors[i]);
        }
        const Box3f bounds = boundsOf(vectors);
        GlbJson accessor{{"componentType", kFloat},
                         {"count", vectors.size()},
                         {"type", "VEC3"},
                         {"min", {bounds.min().x(), bounds.min().y(), bounds.min().z()}},
                         {"max", {bounds.max().x(), bounds.max().y(), bounds.max().z()}}};
        if (2 * values.size() > vectors.size())
            accessor["bufferView"] = addView(bytesOf(vectors));
        else
            accessor["sparse"] = {
                {"count", values.size()},
                {"indices", {{"bufferView", addView(bytesOf(indices))}, {"componentType", kUnsignedInt}}},
                {"values", {{"bufferView", addView(bytesOf(values))}}}};
        return append("accessors", std::move(accessor));
    }

    void addChannel(int node, const char* property, int values) {
        GlbJson& animation = json_["animations"][0];
        const std::size_t sampler = animation["samplers"].size();
        animation["channels"].push_back({{"sampler", sampler}, {"target", {{"node", node}, {"path", property}}}});
        animation["samplers"].push_back({{"input", times_}, {"output", values}});
    }

    void addJoint(const Skeleton& skeleton, int j) {
        const int parent = skeleton[j].parent;
        const auto localIn = [&](const Pose& pose) {
            return parent < 0 ? pose[j] * skeleton[j].bind
                              : (pose[parent] * skeleton[parent].bind).inverse() * pose[j] * skeleton[j].bind;
        };
        const Rigid rest = localIn(Pose(skeleton.size()));
        const Quat turn = rest.rotation.normalized();
        append("nodes", {{"name", skeleton[j].name},
                         {"translation", {rest.translation.x(), rest.translation.y(), rest.translation.z()}},
                         {"rotation", {turn.x(), turn.y(), turn.z(), turn.w()}}});
        std::vector<Vec3f> moves;
        std::vector<Vec4f> turns;
        for (const Pose& pose : clip_.poses) {
            const Rigid local = localIn(pose);
            const Vec4f own = local.rotation.normalized().coeffs().cast<float>();
            moves.emplace_back(local.translation.cast<float>());
            turns.emplace_back(!turns.empty() && own.dot(turns.back()) < 0 ? Vec4f(-own) : own);
        }
        addChannel(j, "translation", addArray(bytesOf(moves), count(moves), "VEC3"));
        addChannel(j, "rotation", addArray(bytesOf(turns), count(turns), "VEC4"));
    }

    /// The joints are the first nodes.
    void addSkeleton() {
        const Skeleton skeleton = character_.skeleton.empty() ? Skeleton{{"root", -1, {}}} : character_.skeleton;
        std::vector<Eigen::Matrix4f> inverseBinds;
        GlbJson skin;
        for (int j = 0; j < count(skeleton); ++j) {
            addJoint(skeleton, j);
            const Rigid inverse = skeleton[j].bind.inverse();
            inverseBinds.emplace_back(
                (Eigen::Translation3d(inverse.translation) * inverse.rotation).matrix().cast<float>());
            skin["joints"].push_back(j);
        }
        const int top = append("nodes", {{"name", "skeleton"}, {"scale", {clip_.scale, clip_.scale, clip_.scale}}});
        for (int j = 0; j < count(skeleton); ++j)
            json_["nodes"][skeleton[j].parent < 0 ? top : skeleton[j].parent]["children"].push_back(j);
        skin["inverseBindMatrices"] = addArray(bytesOf(inverseBinds), count(inverseBinds), "MAT4");
        append("skins", std::move(skin));
        json_["scenes"][0]["nodes"].push_back(top);
    }

    /// Null unless it is a PNG or a JPEG that can be found.
    GlbJson textureUse(const Texture& texture) {
        std::error_code fault;
        if (!texture.bytes && !std::filesystem::is_regular_file(texture.file, fault)) return nullptr;
        const std::string bytes = texture.bytes ? *texture.bytes : readBytes(texture.file, 1000);
        const bool isPng = bytes.starts_with("\x89PNG");
        if (!isPng && !bytes.starts_with("\xFF\xD8")) return nullptr;
        if (!textures_.contains(bytes))
            textures_[bytes] =
                append("textures", {{"source", append("images", {{"bufferView", addView(bytesOf(bytes))},
                                                                 {"mimeType", isPng ? "image/png" : "image/jpeg"}})}});
        return {{"index", textures_[bytes]}};
    }

    void addMaterial(const Material& material) {
        constexpr float kUsualRoughness = 0.55F;
        const std::array<Texture, kTextureSlots>& textures = material.textures;
        const Vec3f colour = material.colour.cwiseMax(0).cwiseMin(1);
        GlbJson json{{"name", material.name}, {"doubleSided", true}};
        GlbJson surface{{"baseColorFactor", {colour.x(), colour.y(), colour.z(), material.opacity}},
                        {"metallicFactor", 0},
                        {"roughnessFactor", material.roughness < 0 ? kUsualRoughness : material.roughness}};
        if (GlbJson use = textureUse(textures[kColourTexture]); !use.is_null()) surface["baseColorTexture"] = use;
        if (GlbJson use = textureUse(textures[kNormalTexture]); !use.is_null()) json["normalTexture"] = use;
        if (GlbJson use = textureUse(textures[kRoughnessTexture]); !use.is_null())
            surface.update({{"metallicRoughnessTexture", use},
                            {"roughnessFactor", material.roughness < 0 ? 1 : material.roughness}});
        if (material.opacity < 1 || textures[kOpacityTexture].exists())
            json["alphaMode"] = material.opacity < 1 ? "BLEND" : "MASK";
        json["pbrMetallicRoughness"] = surface;
        append("materials", std::move(json));
    }

    /// The rate at which each target turns the normals, since weights add up linearly.
    [[nodiscard]] std::vector<Vec3f> normalMoves(const GlbTarget& target, const std::vector<Vec3f>& normals) const {
        constexpr float kWeight = 0.25F;
        std::vector<Vec3f> points = character_.surface.points;
        for (int p = 0; p < count(points); ++p) points[p] += kWeight * target.moves[p];
        std::vector<Vec3f> moves = pointNormals(points, character_.surface.triangles);
        for (int p = 0; p < count(moves); ++p) moves[p] = (moves[p] - normals[p]) / kWeight;
        return moves;
    }

    GlbJson primitiveJson(const GlbPrimitive& primitive, int material, const std::vector<Vec3f>& normals) {
        const int size = count(primitive.points);
        std::vector<std::array<std::uint16_t, 4>> joints(size);
        std::vector<std::array<float, 4>> weights(size, {1, 0, 0, 0});
        for (int v = 0; v < size; ++v) {
            for (int i = 0; const Influence& influence : clip_.weights[primitive.points[v]]) {
                joints[v][i] = influence.joint;
                weights[v][i++] = influence.weight;
            }
        }
        GlbJson attributes{{"POSITION", addVectors(primitive.gather(character_.surface.points))},
                           {"NORMAL", addVectors(primitive.gather(normals))},
                           {"JOINTS_0", addArray(bytesOf(joints), size, "VEC4", kUnsignedShort)},
                           {"WEIGHTS_0", addArray(bytesOf(weights), size, "VEC4")}};
        if (!primitive.uvs.empty()) attributes["TEXCOORD_0"] = addArray(bytesOf(primitive.uvs), size, "VEC2");
        return {{"attributes", attributes},
                {"material", material},
                {"indices", addArray(bytesOf(primitive.indices), count(primitive.indices), "SCALAR", kUnsignedInt)}};
    }

    void addMeshes() {
        const std::vector<Vec3f> normals = pointNormals(character_.surface.points, character_.surface.triangles);
        const std::vector<std::map<int, GlbPrimitive>> primitives = glbPrimitives(character_);
        for (int m = 0; m < count(primitives); ++m) {
            if (primitives[m].empty()) continue;
            GlbJson mesh{{"name", character_.meshes[m].name}};
            for (const auto& [material, primitive] : primitives[m])
                mesh["primitives"].push_back(primitiveJson(primitive, material, normals));
            std::vector<const GlbTarget*> own;
            for (const GlbTarget& target : clip_.targets) {
                if (std::ranges::all_of(character_.meshes[m].surfacePoints,
                                        [&](int p) { return target.moves[p].isZero(0); }))
                    continue;
                own.push_back(&target);
                mesh["extras"]["targetNames"].push_back(target.name);
                const std::vector<Vec3f> turns = normalMoves(target, normals);
                for (int i = 0; const auto& [material, primitive] : primitives[m])
                    mesh["primitives"][i++]["targets"].push_back(
                        {{"POSITION", addVectors(primitive.gather(target.moves))},
                         {"NORMAL", addVectors(primitive.gather(turns))}});
            }
            const int node =
                append("nodes",
                       {{"name", character_.meshes[m].name}, {"mesh", append("meshes", std::move(mesh))}, {"skin", 0}});
            json_["scenes"][0]["nodes"].push_back(node);
            std::vector<float> weights;
            for (int f = 0; f < count(clip_.poses); ++f)
                for (const GlbTarget* target : own) weights.push_back(target->weights[f]);
            if (!own.empty()) addChannel(node, "weights", addArray(bytesOf(weights), count(weights), "SCALAR"));
        }
    }

    const Character& character_;
    const GlbClip& clip_;
    GlbJson json_;
    std::vector<std::byte> binary_;
    std::map<std::string, int> textures_;  ///< by their bytes
    int times_ = 0;
};

}  // namespace

void writeGlb(const Character& character, const GlbClip& clip, const StagedPath& path) {
    GlbBuilder(character, clip).write(path);
}

}  // namespace sinew
