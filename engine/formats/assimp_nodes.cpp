#include "engine/formats/assimp_nodes.hpp"

#include <assimp/config.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>

#include "engine/core/error.hpp"
#include "engine/core/text.hpp"
#include "engine/formats/declared_size.hpp"

namespace sinew {
namespace {

Affine toAffine(const aiMatrix4x4& m) {
    return Affine(Eigen::Map<const Eigen::Matrix<ai_real, 4, 4, Eigen::RowMajor>>(&m.a1).cast<double>().eval());
}

}  // namespace

Affine localTransform(const aiNode& node) { return toAffine(node.mTransformation); }

const aiScene& importScene(Assimp::Importer& importer, const Path& path) {
    checkDeclaredSize(path);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    const aiScene* scene = importer.ReadFile(path.string(), 0);
    if (scene == nullptr || scene->mRootNode == nullptr)
        throw Error("{}: cannot be read ({}). Export it again.", path.string(), trimmed(importer.GetErrorString()));
    return *scene;
}

FileSpace declaredSpace(const aiScene& scene, const std::string& extension) {
    FileSpace space;
    if (extension == ".dae") {  // Assimp folds Collada's unit and up axis into the root node
        const Mat3 root = localTransform(*scene.mRootNode).linear();
        space.metresPerUnit = root.col(0).norm();
        space.toYUp = (root / space.metresPerUnit).array().round();
    } else if (extension == ".fbx" && scene.mMetaData != nullptr) {
        float centimetres = 1;
        int upAxis = 1;
        int upSign = 1;
        scene.mMetaData->Get("UnitScaleFactor", centimetres);
        scene.mMetaData->Get("UpAxis", upAxis);
        scene.mMetaData->Get("UpAxisSign", upSign);
        space.metresPerUnit = centimetres > 0 ? centimetres / 100.0 : 0.01;
        space.toYUp = rotationToYUp(Vec3::Unit(std::clamp(upAxis, 0, 2)) * (upSign < 0 ? -1.0 : 1.0));
    }
    return space;
}

AssimpNodes::AssimpNodes(const aiScene& scene, const std::string& extension) {
    const Affine rootTransform = extension == ".dae" ? Affine::Identity() : localTransform(*scene.mRootNode);
    // glTF places a skinned mesh by its joints alone; the other formats place it by its node.
    const bool jointsPlaceSkins = extension.starts_with(".gl");
    for (std::vector<Node> open{{scene.mRootNode, -1, rootTransform}}; !open.empty();) {
        const Node node = open.back();
        open.pop_back();
        // A mesh often shares its name with the joint that carries it; bones mean the joint.
        const auto [entry, isNew] = nodesByName_.try_emplace(node.source->mName.C_Str(), count(nodes_));
        if (!isNew && nodes_[entry->second].source->mNumMeshes > 0) entry->second = count(nodes_);
        for (unsigned c = node.source->mNumChildren; c-- > 0;)
            open.push_back(
                {node.source->mChildren[c], count(nodes_), node.world * localTransform(*node.source->mChildren[c])});
        nodes_.push_back(node);
    }
    for (int n = 0; n < count(nodes_); ++n)
        for (const unsigned m : std::span(nodes_[n].source->mMeshes, nodes_[n].source->mNumMeshes))
            takeBindPose(n, *scene.mMeshes[m], jointsPlaceSkins);
    for (int n = 0; n < count(nodes_); ++n) {
        Node& node = nodes_[n];
        if (boundNodes_.contains(n))
            node.world = boundNodes_[n];
        else if (node.parent >= 0)
            node.world = nodes_[node.parent].world * localTransform(*node.source);
    }
    collectSkeleton();
}

int AssimpNodes::nodeNamed(const char* name) const {
    const auto found = nodesByName_.find(name);
    return found == nodesByName_.end() ? -1 : found->second;
}

int AssimpNodes::jointNamed(const char* name) const { return nodeNamed(name) < 0 ? -1 : nodes_[nodeNamed(name)].joint; }

Affine AssimpNodes::placement(int node, const aiMesh& mesh) const {
    const auto found = skinPlacements_.find(&mesh);
    return found == skinPlacements_.end() ? nodes_[node].world : found->second;
}

/// The nodes may have been saved in any pose, so the bind pose comes from the bones' offset matrices.
void AssimpNodes::takeBindPose(int node, const aiMesh& mesh, bool jointsPlaceSkins) {
    std::map<int, Affine> offsets;
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones))
        if (const int n = nodeNamed(bone->mName.C_Str()); n >= 0) offsets[n] = toAffine(bone->mOffsetMatrix);
    if (offsets.empty()) return;
    const auto placementBy = [&](const auto& bone) -> Affine { return nodes_[bone.first].world * bone.second; };
    Affine placement = placementBy(*offsets.begin());
    const bool savedInBindPose =
        std::ranges::all_of(offsets, [&](const auto& bone) { return placementBy(bone).isApprox(placement, 1e-3); });
    if (!savedInBindPose && !jointsPlaceSkins) placement = nodes_[node].world;
    const auto shared =
        std::ranges::find_if(offsets, [&](const auto& bone) { return boundNodes_.contains(bone.first); });
    if (!savedInBindPose && shared != offsets.end()) placement = boundNodes_[shared->first] * shared->second;
    skinPlacements_[&mesh] = placement;
    for (const auto& [n, offset] : offsets) boundNodes_.try_emplace(n, placement * offset.inverse());
}

/// Joints are the bones, the nodes that connect them, and the empty nodes below them, such as finger tips.
void AssimpNodes::collectSkeleton() {
    std::vector<int> bonesBelow(nodes_.size(), 0);
    std::vector<int> branches(nodes_.size(), 0);
    for (int n = count(nodes_) - 1; n >= 0; --n) {
        bonesBelow[n] += boundNodes_.contains(n) ? 1 : 0;
        if (nodes_[n].parent < 0 || bonesBelow[n] == 0) continue;
        bonesBelow[nodes_[n].parent] += bonesBelow[n];
        ++branches[nodes_[n].parent];
    }
    for (int n = 0; n < count(nodes_); ++n) {
        Node& node = nodes_[n];
        const int above = node.parent < 0 ? -1 : nodes_[node.parent].joint;
        const bool isJoint = boundNodes_.contains(n) || branches[n] > 1 || (above >= 0 && node.source->mNumMeshes == 0);
        node.joint = isJoint ? count(skeleton_) : above;
        if (!isJoint) continue;
        const Quat rotation = frameFrom(node.world.linear().col(0), node.world.linear().col(1));
        skeleton_.push_back({node.source->mName.C_Str(), above, {rotation, node.world.translation()}});
    }
}

}  // namespace sinew
