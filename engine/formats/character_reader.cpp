#include "engine/formats/character_reader.hpp"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>

#include "engine/content/humanoid.hpp"
#include "engine/core/text.hpp"
#include "engine/formats/alembic_character.hpp"
#include "engine/formats/assimp_nodes.hpp"
#include "engine/formats/declared_size.hpp"
#include "engine/formats/point_order.hpp"
#include "engine/formats/welder.hpp"

namespace sinew {
namespace {

Vec3 toVec3(const aiVector3D& v) { return {v.x, v.y, v.z}; }

/// "blendShape1.jawOpen" is how FBX names the shape "jawOpen".
std::string shapeName(const aiAnimMesh& shape, int index, bool isFbx) {
    const std::string name = shape.mName.C_Str();
    if (name.empty()) return fmt::format("shape{}", index);
    return isFbx ? name.substr(name.find('.') + 1) : name;
}

class MeshReader {
public:
    MeshReader(const AssimpNodes& nodes, Character& character, bool isFbx, const Warn& warn)
        : nodes_(nodes), character_(character), welder_(character), isFbx_(isFbx), warn_(warn) {}

    /// Assimp splits a mesh by material; a node's parts are put together again.
    void readNode(const aiScene& scene, int node) {
        const aiNode& source = *nodes_.nodes()[node].source;
        std::vector<const aiMesh*> parts;
        for (const unsigned m : std::span(source.mMeshes, source.mNumMeshes))
            if (std::ranges::any_of(std::span(scene.mMeshes[m]->mFaces, scene.mMeshes[m]->mNumFaces),
                                    [](const aiFace& face) { return face.mNumIndices >= 3; }))
                parts.push_back(scene.mMeshes[m]);
        if (parts.empty()) return;
        welder_.beginMesh(source.mName.length > 0 ? source.mName.C_Str() : "mesh");
        const bool hasUvs = std::ranges::any_of(parts, [](const aiMesh* part) { return part->HasTextureCoords(0); });
        corners.emplace_back();
        vertexCount_ = 0;
        for (const aiMesh* part : parts) readPart(node, *part, hasUvs);
    }

    std::vector<LooseCorners> corners;  ///< by mesh

private:
    [[noreturn]] void fail(const std::string& what) const {
        throw Error("{}: mesh \"{}\" {}. Mend it and export again.", character_.source, character_.meshes.back().name,
                    what);
    }

    void readPart(int node, const aiMesh& part, bool hasUvs) {
        const Affine placement = nodes_.placement(node, part);
        std::vector<LooseVertex> vertices(part.mNumVertices);
        for (int v = 0; v < count(vertices); ++v) {
            vertices[v].position = (placement * toVec3(part.mVertices[v])).cast<float>();
            if (!vertices[v].position.allFinite()) fail("has a point that is not a number");
        }
        readShapes(part, placement.linear(), vertices);
        readWeights(part, vertices);
        bindUnweighted(nodes_.nodes()[node].joint, vertices);

        std::vector<int> points;
        std::vector<int> uvs;
        for (int v = 0; v < count(vertices); ++v) {
            points.push_back(welder_.addPoint(vertices[v]));
            const aiVector3D uv = part.HasTextureCoords(0) ? part.mTextureCoords[0][v] : aiVector3D();
            if (!std::isfinite(uv.x + uv.y)) fail("has a UV that is not a number");
            if (hasUvs) uvs.push_back(welder_.addUv({uv.x, uv.y}));
        }
        Mesh& mesh = character_.meshes.back();
        const bool mirrored = placement.linear().determinant() < 0;
        for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
            if (face.mNumIndices < 3) continue;
            if (face.mNumIndices > kMostFaceCorners)
                fail(fmt::format("has a face with over {} corners", kMostFaceCorners));
            mesh.polygons.faceSizes.push_back(static_cast<int>(face.mNumIndices));
            mesh.faceMaterials.push_back(
                std::min(static_cast<int>(part.mMaterialIndex), count(character_.materials) - 1));
            for (unsigned c = 0; c < face.mNumIndices; ++c) {
                const unsigned v = face.mIndices[mirrored ? face.mNumIndices - 1 - c : c];
                if (v >= part.mNumVertices) fail("has a face that uses a missing point");
                mesh.polygons.cornerPoints.push_back(points[v]);
                if (hasUvs) mesh.polygons.cornerUvs.push_back(uvs[v]);
                corners.back().positions.emplace_back(toVec3(part.mVertices[v]).cast<float>());
                corners.back().vertices.push_back(vertexCount_ + static_cast<int>(v));
            }
        }
        vertexCount_ += count(vertices);
    }

    void readShapes(const aiMesh& part, const Mat3& placement, std::vector<LooseVertex>& vertices) {
        for (int s = 0; s < static_cast<int>(part.mNumAnimMeshes); ++s) {
            const aiAnimMesh& shape = *part.mAnimMeshes[s];
            const int index = welder_.shapeNamed(shapeName(shape, s, isFbx_));
            if (!shape.HasPositions() || shape.mNumVertices != part.mNumVertices) continue;
            for (int v = 0; v < count(vertices); ++v) {
                if (shape.mVertices[v] == part.mVertices[v]) continue;
                const Vec3f move = (placement * toVec3(shape.mVertices[v] - part.mVertices[v])).cast<float>();
                if (!move.allFinite()) fail("has a shape with a point that is not a number");
                vertices[v].shapeDeltas.emplace_back(index, move);
            }
        }
        for (LooseVertex& vertex : vertices) std::ranges::sort(vertex.shapeDeltas, {}, &std::pair<int, Vec3f>::first);
    }

    void readWeights(const aiMesh& part, std::vector<LooseVertex>& vertices) const {
        for (const aiBone* bone : std::span(part.mBones, part.mNumBones)) {
            const int joint = nodes_.jointNamed(bone->mName.C_Str());
            if (joint < 0) fail(fmt::format("is bound to a missing joint, \"{}\"", bone->mName.C_Str()));
            for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights))
                if (weight.mWeight > 0 && std::isfinite(weight.mWeight) && weight.mVertexId < part.mNumVertices)
                    vertices[weight.mVertexId].influences.push_back({joint, weight.mWeight});
        }
        for (LooseVertex& vertex : vertices) {
            std::ranges::sort(vertex.influences, {}, &Influence::joint);
            float total = 0;
            for (const Influence& influence : vertex.influences) total += influence.weight;
            for (Influence& influence : vertex.influences) influence.weight /= total;
        }
    }

    /// A mesh with no weights follows its parent joint, or else the nearest; a stray point follows the nearest.
    void bindUnweighted(int parentJoint, std::vector<LooseVertex>& vertices) const {
        const Skeleton& skeleton = character_.skeleton;
        const auto unweighted =
            std::ranges::count_if(vertices, [](const LooseVertex& v) { return v.influences.empty(); });
        if (skeleton.empty() || unweighted == 0) return;
        const auto nearestJoint = [&](const Vec3f& point) {
            const auto distance = [&](const Joint& joint) { return (joint.position() - point.cast<double>()).norm(); };
            return static_cast<int>(std::ranges::min_element(skeleton, {}, distance) - skeleton.begin());
        };
        const bool isRigid = unweighted == count(vertices);
        Box3f bounds;
        for (const LooseVertex& vertex : vertices) bounds.extend(vertex.position);
        const int deformJoint = parentJoint >= 0 ? parentJoint : nearestJoint(bounds.center());
        for (LooseVertex& vertex : vertices)
            if (vertex.influences.empty())
                vertex.influences = {{isRigid ? deformJoint : nearestJoint(vertex.position), 1}};
        if (!isRigid || parentJoint < 0)
            warn_(fmt::format("{}: mesh \"{}\" has points with no weights; they follow the nearest joint.",
                              character_.source, character_.meshes.back().name));
    }

    const AssimpNodes& nodes_;
    Character& character_;
    Welder welder_;
    bool isFbx_;
    const Warn& warn_;
    int vertexCount_ = 0;  ///< in the parts of the present mesh so far
};

/// A stored path is often that of the modeller's machine; the file is then looked for beside the character.
void findTexture(const aiScene& scene, const aiMaterial& source, const Path& folder, Material& material) {
    aiString stored;
    if (source.GetTexture(aiTextureType_BASE_COLOR, 0, &stored) != AI_SUCCESS &&
        source.GetTexture(aiTextureType_DIFFUSE, 0, &stored) != AI_SUCCESS)
        return;
    std::string name = stored.C_Str();
    std::ranges::replace(name, '\\', '/');
    std::error_code ignored;
    material.texture = folder / (std::filesystem::exists(folder / name, ignored) ? Path(name) : Path(name).filename());
    if (const aiTexture* embedded = scene.GetEmbeddedTexture(stored.C_Str());
        embedded != nullptr && embedded->mHeight == 0)
        material.textureBytes =
            std::make_shared<const std::string>(reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth);
}

std::vector<Material> readMaterials(const aiScene& scene, const Path& folder) {
    std::vector<Material> materials;
    for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials)) {
        aiColor3D colour(1);
        material->Get(AI_MATKEY_COLOR_DIFFUSE, colour);
        aiString name;
        material->Get(AI_MATKEY_NAME, name);
        materials.push_back({name.C_Str(), {colour.r, colour.g, colour.b}});
        findTexture(scene, *material, folder, materials.back());
    }
    if (materials.empty()) materials.push_back({"default", Vec3f::Ones()});
    return materials;
}

/// Stands a humanoid upright, and rescales by a power of ten a figure of a size that nothing has.
void correctSpace(Character& character, bool unitsDeclared, const Warn& warn) {
    const double size = boundsOf(character.surface.points).sizes().maxCoeff();
    if (!(size > 0)) throw Error("{}: all its points are in one place. Check the model's scale.", character.source);
    const bool isFigure = standingHumanoid(character.skeleton).isComplete();
    const bool plausible = size < (unitsDeclared ? 30 : 4) && size > (isFigure ? 0.05 : 0.001);
    const double scale = plausible ? 1 : std::pow(10, std::floor(std::log10(2.5 / size)));
    if (!plausible && unitsDeclared)
        warn(fmt::format(
            "{}: in its declared units it is {:.3g} m across; it is taken as {:.3g} m. Exports keep the file's units.",
            character.source, size, size * scale));
    character.changeSpace(scale, uprightRotation(character.skeleton));
}

}  // namespace

bool isCharacterFile(const Path& path) {
    const std::string extension = extensionOf(path);
    return extension == ".glb" || extension == ".gltf" || extension == ".fbx" || extension == ".obj" ||
           extension == ".dae" || extension == ".abc";
}

namespace {

/// In the units and axes that the file declares, if it does.
Character readAsDeclared(const Path& path, const Warn& warn, bool splitsSeams) {
    if (extensionOf(path) == ".abc") {
        Character character = readAlembicCharacter(path, warn);
        character.triangulate();
        return character;
    }
    requireFile(path, kMostCharacterMegabytes);
    if (!isCharacterFile(path))
        throw Error("{}: is not a character file. Give a .glb, .gltf, .fbx, .obj, .dae or .abc.", path.string());
    Assimp::Importer importer;
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
    const aiScene* scene = &importScene(importer, path);
    double vertexCount = 0;
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) vertexCount += mesh->mNumVertices;
    requireVertexCount(path, vertexCount);

    const std::string extension = extensionOf(path);
    const AssimpNodes nodes(*scene, extension);
    Character character;
    character.source = path.string();
    character.skeleton = nodes.skeleton();
    requireJointCount(path, count(character.skeleton));  // with the nodes between and below the declared ones
    for (const Joint& joint : character.skeleton)
        if (!joint.position().allFinite() || !joint.bind.rotation.coeffs().allFinite())
            throw Error("{}: joint \"{}\" has no valid bind pose. Bind the skin again.", path.string(), joint.name);
    character.materials = readMaterials(*scene, path.parent_path());
    MeshReader reader(nodes, character, extension == ".fbx", warn);
    for (int node = 0; node < count(nodes.nodes()); ++node) reader.readNode(*scene, node);
    if (character.meshes.empty()) throw Error("{}: has no polygons. Export it with its meshes.", path.string());

    restorePointOrder(path, reader.corners, splitsSeams, character);
    character.triangulate();
    const FileSpace declared = declaredSpace(*scene, extension);
    character.changeSpace(declared.metresPerUnit, declared.toYUp);
    return character;
}

bool declaresSpace(const Path& path) { return extensionOf(path) != ".obj" && extensionOf(path) != ".abc"; }

void takeSpaceOf(const Character& character, Character& other) {
    other.changeSpace(character.space.metresPerUnit / other.space.metresPerUnit,
                      character.space.toYUp * other.space.toYUp.transpose());
}

}  // namespace

Character readCharacter(const Path& path, const Warn& warn, bool splitsSeams) {
    Character character = readAsDeclared(path, warn, splitsSeams);
    correctSpace(character, declaresSpace(path), warn);
    return character;
}

Character readProp(const Path& path, const Character& character, const Warn& warn) {
    Character prop = readAsDeclared(path, warn, false);
    if (!declaresSpace(path)) takeSpaceOf(character, prop);
    return prop;
}

Character readBeside(const Path& path, const Character& character, bool splitsSeams) {
    Character other = readCharacter(
        path, [](const std::string&) {}, splitsSeams);  // its warnings are about skinning
    if (!declaresSpace(path)) takeSpaceOf(character, other);
    return other;
}

}  // namespace sinew
