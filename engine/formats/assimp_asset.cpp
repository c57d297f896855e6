#include "engine/formats/assimp_asset.hpp"

#include <assimp/config.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <map>

#include "engine/content/key_track.hpp"
#include "engine/core/error.hpp"
#include "engine/core/text.hpp"
#include "engine/formats/declared_size.hpp"

namespace sinew {
namespace {

Affine toAffine(const aiMatrix4x4& m) {
    return Affine(Eigen::Map<const Eigen::Matrix<ai_real, 4, 4, Eigen::RowMajor>>(&m.a1).cast<double>().eval());
}

Vec3f toVec3f(const aiVector3D& v) { return {v.x, v.y, v.z}; }

Material toMaterial(const aiScene& scene, const aiMaterial& source) {
    aiColor3D colour(1);
    source.Get(AI_MATKEY_COLOR_DIFFUSE, colour);
    aiString name;
    source.Get(AI_MATKEY_NAME, name);
    Material material{name.C_Str(), {colour.r, colour.g, colour.b}};
    // An OBJ's `bump`, which Assimp calls a height, is as often a normal map; the image tells which.
    constexpr std::array<std::pair<aiTextureType, TextureSlot>, 6> kSlots{
        {{aiTextureType_DIFFUSE, kColourTexture},
         {aiTextureType_HEIGHT, kNormalTexture},
         {aiTextureType_NORMALS, kNormalTexture},
         {aiTextureType_DIFFUSE_ROUGHNESS, kRoughnessTexture},
         {aiTextureType_OPACITY, kOpacityTexture},
         {aiTextureType_DISPLACEMENT, kHeightTexture}}};
    for (const auto& [type, slot] : kSlots) {
        if (source.GetTexture(type, 0, &name) != AI_SUCCESS) continue;
        Texture& texture = material.textures[slot] = {name.C_Str()};
        if (const aiTexture* embedded = scene.GetEmbeddedTexture(name.C_Str());
            embedded != nullptr && embedded->mHeight == 0)
            texture.bytes =
                std::make_shared<const std::string>(reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth);
    }
    return material;
}

class AssimpReader {
public:
    AssimpReader(const aiScene& scene, const Path& path) : limits_(path.string()) {
        asset.source = path.string();
        addNode(*scene.mRootNode, -1);
        // Assimp folds Collada's unit and up axis into the root node.
        const Mat3 root = toAffine(scene.mRootNode->mTransformation).linear();
        asset.space = {root.col(0).norm(), (root / root.col(0).norm()).array().round()};
        asset.nodes[0].setMatrix(Affine::Identity());
        for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials))
            asset.materials.push_back(toMaterial(scene, *material));
        if (asset.materials.empty()) asset.materials.push_back({"default", Vec3f::Ones()});
        const std::vector<Affine> world = asset.worldTransforms(asset.savedPose().nodes);
        for (int n = 0; n < count(sources_); ++n) {
            if (sources_[n]->mNumMeshes == 0) continue;
            AssetMesh& mesh = asset.meshes.emplace_back();
            mesh.node = n;
            mesh.hasOwnPoints = false;
            mesh.boundAt = world[n];
            for (const unsigned m : std::span(sources_[n]->mMeshes, sources_[n]->mNumMeshes))
                addPart(*scene.mMeshes[m], mesh);
            for (CornerSet& set : mesh.polygons.sets) {
                set.values.resize(mesh.points.size(), Vec4f::Constant(set.isColour ? 1 : 0));
                set.corners = mesh.polygons.cornerPoints;
            }
        }
        for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) addTake(*animation);
    }

    Asset asset;

private:
    void addNode(const aiNode& source, int parent) {
        const int n = count(sources_);
        // A mesh often shares its name with the joint that carries it; bones mean the joint.
        const auto [entry, isNew] = nodesByName_.try_emplace(source.mName.C_Str(), n);
        if (!isNew && sources_[entry->second]->mNumMeshes > 0) entry->second = n;
        sources_.push_back(&source);
        asset.nodes.push_back({source.mName.length > 0 ? source.mName.C_Str() : "mesh", parent});
        asset.nodes.back().setMatrix(toAffine(source.mTransformation));
        for (const aiNode* child : std::span(source.mChildren, source.mNumChildren)) addNode(*child, n);
    }

    /// Assimp splits a mesh by material; a node's parts are put together again.
    void addPart(const aiMesh& part, AssetMesh& mesh) {
        limits_.addVertices(part.mNumVertices);
        const int first = count(mesh.points);
        for (const aiVector3D& point : std::span(part.mVertices, part.mNumVertices))
            mesh.points.push_back(toVec3f(point));
        for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
            mesh.polygons.faceSizes.push_back(static_cast<int>(face.mNumIndices));
            mesh.faceMaterials.push_back(std::min(static_cast<int>(part.mMaterialIndex), count(asset.materials) - 1));
            for (const unsigned v : std::span(face.mIndices, face.mNumIndices)) {
                if (v >= part.mNumVertices)
                    throw Error("{}: has a face that uses a missing point. Export it again.", asset.source);
                mesh.polygons.cornerPoints.push_back(first + static_cast<int>(v));
            }
        }
        const auto valuesOf = [&](const std::string& name, bool isColour) -> std::vector<Vec4f>& {
            std::vector<CornerSet>& sets = mesh.polygons.sets;
            if (std::ranges::count(sets, name, &CornerSet::name) == 0) sets.push_back({name, isColour, {}, {}});
            std::vector<Vec4f>& values = std::ranges::find(sets, name, &CornerSet::name)->values;
            values.resize(first, Vec4f::Constant(isColour ? 1 : 0));
            return values;
        };
        for (unsigned s = 0; part.HasTextureCoords(s); ++s)
            for (std::vector<Vec4f>& values = valuesOf(fmt::format("map{}", s + 1), false);
                 const aiVector3D& uv : std::span(part.mTextureCoords[s], part.mNumVertices))
                values.emplace_back(uv.x, uv.y, 0, 0);
        for (unsigned s = 0; part.HasVertexColors(s); ++s)
            for (std::vector<Vec4f>& values = valuesOf(fmt::format("colorSet{}", s + 1), true);
                 const aiColor4D& colour : std::span(part.mColors[s], part.mNumVertices))
                values.emplace_back(colour.r, colour.g, colour.b, colour.a);
        addWeights(part, mesh);
        for (int s = 0; s < static_cast<int>(part.mNumAnimMeshes); ++s) addMorph(part, s, first, mesh);
    }

    void addWeights(const aiMesh& part, AssetMesh& mesh) {
        std::vector<std::vector<Influence>> rows(part.mNumVertices);
        for (const aiBone* bone : std::span(part.mBones, part.mNumBones)) {
            if (!nodesByName_.contains(bone->mName.C_Str()))
                throw Error("{}: a mesh is bound to a missing joint, \"{}\". Export it again.", asset.source,
                            bone->mName.C_Str());
            for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights))
                if (weight.mWeight > 0 && std::isfinite(weight.mWeight) && weight.mVertexId < part.mNumVertices)
                    rows[weight.mVertexId].push_back({count(mesh.clusters), weight.mWeight});
            mesh.clusters.push_back({nodesByName_[bone->mName.C_Str()], toAffine(bone->mOffsetMatrix)});
        }
        for (const std::vector<Influence>& row : rows) mesh.weights.push(row);
    }

    void addMorph(const aiMesh& part, int number, int firstPoint, AssetMesh& mesh) {
        const aiAnimMesh& shape = *part.mAnimMeshes[number];
        if (number == count(mesh.morphs)) {
            mesh.morphs.push_back({shape.mName.length > 0 ? shape.mName.C_Str() : fmt::format("shape{}", number),
                                   count(asset.savedWeights),
                                   {{}}});
            asset.savedWeights.push_back(0);
        }
        MorphTarget& target = mesh.morphs[number].targets[0];
        for (unsigned v = 0; shape.HasPositions() && v < std::min(shape.mNumVertices, part.mNumVertices); ++v) {
            if (shape.mVertices[v] == part.mVertices[v]) continue;
            target.points.push_back(firstPoint + static_cast<int>(v));
            target.deltas.push_back(toVec3f(shape.mVertices[v] - part.mVertices[v]));
        }
    }

    void addTake(const aiAnimation& animation) {
        const double rate = animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : 25;
        std::vector<KeyTrack> tracks;
        for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
            const auto add = [&](KeyTrack::Path path, const auto* keys, unsigned size) {
                KeyTrack track{path,
                               KeyTrack::Interpolation::Linear,
                               nodesByName_[channel->mNodeName.C_Str()],
                               path == KeyTrack::Path::Rotation ? 4 : 3,
                               {},
                               {}};
                for (const auto& key : std::span(keys, size)) {
                    if (!std::isfinite(key.mTime) || (!track.times.empty() && key.mTime / rate < track.times.back()))
                        continue;
                    track.times.push_back(key.mTime / rate);
                    track.values.insert(track.values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
                    if constexpr (requires { key.mValue.w; }) track.values.push_back(key.mValue.w);
                }
                if (!track.times.empty() && track.target > 0) tracks.push_back(std::move(track));
            };
            add(KeyTrack::Path::Translation, channel->mPositionKeys, channel->mNumPositionKeys);
            add(KeyTrack::Path::Rotation, channel->mRotationKeys, channel->mNumRotationKeys);
            add(KeyTrack::Path::Scale, channel->mScalingKeys, channel->mNumScalingKeys);
        }
        if (animation.mNumMorphMeshChannels > 0)
            noteUnused(asset.unused, "the keys of its shapes", "Export it as FBX or glTF.");
        if (!tracks.empty()) asset.takes.push_back(takeOfTracks(animation.mName.C_Str(), std::move(tracks)));
    }

    AssetLimits limits_;
    std::vector<const aiNode*> sources_;
    std::map<std::string, int> nodesByName_;
};

}  // namespace

Asset readWithAssimp(const Path& path) {
    checkDeclaredSize(path);
    Assimp::Importer importer;
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    const aiScene* scene = importer.ReadFile(path.string(), 0);
    if (scene == nullptr || scene->mRootNode == nullptr)
        throw Error("{}: cannot be read ({}). Export it again.", path.string(), trimmed(importer.GetErrorString()));
    return std::move(AssimpReader(*scene, path).asset);
}

}  // namespace sinew
