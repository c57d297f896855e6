/// The node tree of an Assimp scene, and the skeleton within it.
#pragma once

#include <map>

#include "engine/content/character.hpp"
#include "engine/core/files.hpp"

struct aiMesh;
struct aiNode;
struct aiScene;
namespace Assimp {
class Importer;
}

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

    /// In the file's own units and axes.
    AssimpNodes(const aiScene& scene, const std::string& extension);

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

/// The scene lasts as long as `importer`.
[[nodiscard]] const aiScene& importScene(Assimp::Importer& importer, const Path& path);
[[nodiscard]] FileSpace declaredSpace(const aiScene& scene, const std::string& extension);

}  // namespace sinew
