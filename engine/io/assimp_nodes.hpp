/// The node tree of an Assimp scene, and the skeleton within it.
#pragma once

#include <map>

#include "engine/rig/skeleton.hpp"

struct aiMesh;
struct aiNode;
struct aiScene;

namespace sinew {

using Affine = Eigen::Affine3d;

class AssimpNodes {
public:
    struct Node {
        const aiNode* source;
        int parent;
        Affine world;    ///< in the bind pose
        int joint = -1;  ///< its own, or else that of the nearest joint above it
    };

    /// `rootTransform` replaces the root node's. glTF places a skinned mesh by its joints alone; the other formats
    /// place it by its node.
    AssimpNodes(const aiScene& scene, const Affine& rootTransform, bool jointsPlaceSkins);

    [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
    [[nodiscard]] const Skeleton& skeleton() const { return skeleton_; }
    /// The joint of a mesh's bone, or -1 if the scene has no node of that name.
    [[nodiscard]] int jointNamed(const char* name) const;
    /// Takes the vertices of a node's mesh to world space.
    [[nodiscard]] Affine placement(int node, const aiMesh& mesh) const;

private:
    [[nodiscard]] int nodeNamed(const char* name) const;
    void takeBindPose(int node, const aiMesh& mesh, bool jointsPlaceSkins);
    void collectSkeleton();

    std::vector<Node> nodes_;
    std::map<std::string, int, std::less<>> nodesByName_;
    std::map<int, Affine> boundNodes_;
    std::map<const aiMesh*, Affine> skinPlacements_;
    Skeleton skeleton_;
};

[[nodiscard]] Affine localTransform(const aiNode& node);

}  // namespace sinew
