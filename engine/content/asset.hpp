/// What a glTF, FBX, Collada or OBJ file holds, in its own units and axes: a tree of nodes, meshes and takes.
#pragma once

#include <functional>
#include <optional>

#include "engine/content/camera_sample.hpp"
#include "engine/content/character.hpp"

namespace sinew {

inline constexpr int kMostCharacterMegabytes = 2000;
inline constexpr int kMostCharacterVertices = 20'000'000;
inline constexpr int kMostCharacterJoints = 5000;
inline constexpr int kMostFaceCorners = 1000;
inline constexpr int kMostAssetNodes = 100'000;
inline constexpr int kDeepestAsset = 1000;
inline constexpr int kMostCurveKeys = 2'000'000;

/// Counts what a file declares against those limits, before memory is taken for it. Counts are doubles, so that no
/// sum of them can overflow.
class AssetLimits {
public:
    explicit AssetLimits(std::string source) : source_(std::move(source)) {}

    void addVertices(double vertices);
    /// Of any array, each time that it is unpacked or copied. A small file can use one array many times.
    void addNumbers(double numbers);
    void requireJoints(double joints) const;
    void requireKeys(double keys) const;
    void requireDepth(int depth) const;

    struct PlacedNode {
        int node;    ///< in `parents`
        int parent;  ///< in the result, or -1
    };
    /// Depth first, with brothers in the order of `nodes`. A node that is its own ancestor counts as too deep.
    [[nodiscard]] std::vector<PlacedNode> treeOrder(std::span<const int> parents, std::span<const int> nodes) const;

private:
    std::string source_;
    double vertices_ = 0;
    double numbers_ = 0;
};

struct LocalTransform {
    Vec3 translation = Vec3::Zero();
    Quat rotation = Quat::Identity();
    Vec3 scale = Vec3::Ones();
};

/// What a node takes of its parent's scale. Its position takes all of it.
enum class ScaleInheritance {
    Whole,   ///< the product of their matrices, which may shear; FBX's RSrs
    ByAxis,  ///< along the node's own axes; RrSs
    None     ///< only what the parent itself took by axis; Rrs, which is Maya's segment scale compensation
};

struct AssetNode {
    std::string name;
    int parent = -1;  ///< parents come first
    LocalTransform saved = {};
    Mat3 shear = Mat3::Identity();  ///< before the scale
    ScaleInheritance inheritance = ScaleInheritance::Whole;
    bool isHidden = false;  ///< with all that is below it

    void setMatrix(const Affine& matrix);
};

/// A joint of a skin.
struct Cluster {
    int node;
    Affine fromMesh;  ///< from the space of the mesh's node to the joint's, when it was bound
};

struct MorphTarget {
    float weight = 1;  ///< at which it shows in full
    std::vector<int> points = {};
    std::vector<Vec3f> deltas = {};
};

struct Morph {
    std::string name;
    int channel;                       ///< of AssetPose::weights
    std::vector<MorphTarget> targets;  ///< the in-betweens and the full shape
};

struct AssetMesh {
    int node = 0;
    Affine geometric = Affine::Identity();  ///< from the points' space to the node's
    std::vector<Vec3f> points;
    Polygons polygons;  ///< faces may have fewer than three corners, and all its UVs are in `sets`
    std::vector<int> faceMaterials;
    bool hasOwnPoints = true;  ///< otherwise the importer has split them, and they are to be merged
    std::vector<Cluster> clusters;
    Weights weights;                ///< by point, over clusters, with any sum; may have no rows without clusters
    std::optional<Affine> boundAt;  ///< where its node stood when it was bound, if the format says
    std::vector<Morph> morphs;
};

/// Roughly, for AssetLimits.
[[nodiscard]] double numbersIn(const AssetMesh& mesh);

struct AssetPose {
    std::vector<LocalTransform> nodes;
    std::vector<double> weights;  ///< by channel
};

struct AssetCamera {
    std::vector<int> nodes;     ///< its own, and then any that aim it
    std::vector<int> channels;  ///< of AssetPose::weights, that hold its lens
    /// In the file's units and axes, given the nodes' world transforms and all the channels.
    std::function<CameraSample(std::span<const Affine> world, std::span<const double> weights)> sample;
    std::vector<std::string> unused = {};  ///< as in Character
};

/// One of a file's animations.
struct AssetTake {
    std::string name;
    double start = 0;  ///< [s]
    double end = 0;
    double keyRate = 0;  ///< of its curves, if they are baked [Hz]; else 0
    std::vector<int> keyedNodes;
    std::vector<int> keyedChannels;
    /// Sets what it keys, in a pose that starts as the saved one.
    std::function<void(double time, AssetPose& pose)> evaluate;
    std::vector<std::string> unused;  ///< as in Character
};

struct Asset {
    std::string source;             ///< the file, for messages
    FileSpace space;                ///< as it declares
    double frameRate = 0;           ///< as it declares [Hz]; else 0
    std::vector<AssetNode> nodes;   ///< the first is the root of all
    std::vector<AssetMesh> meshes;  ///< in the order of their nodes
    std::vector<Material> materials;
    std::vector<AssetCamera> cameras;
    std::vector<double> savedWeights;  ///< by channel
    std::vector<AssetTake> takes;
    std::vector<std::string> unused;  ///< as in Character

    [[nodiscard]] AssetPose savedPose() const;
    [[nodiscard]] AssetPose poseAt(const AssetTake& take, double time) const;
    /// By node.
    [[nodiscard]] std::vector<Affine> worldTransforms(std::span<const LocalTransform> locals) const;
    /// The longest if `name` is empty, or null if there is none. Throws if no take has the name.
    [[nodiscard]] const AssetTake* findTake(const std::string& name) const;
};

/// Adds "`what` is not used" to `unused`, once.
void noteUnused(std::vector<std::string>& unused, const std::string& what, std::string_view remedy = {});

/// The rate of keys that are evenly spaced and close together, as a bake leaves them [Hz]; else 0.
[[nodiscard]] double bakedRate(std::span<const double> times);

/// The last key that is not after `time`, or the first. Times stored as floats or ticks fall a little off their frames.
[[nodiscard]] int keyBefore(std::span<const double> times, double time);

/// Scale is left out.
[[nodiscard]] Rigid rigidPart(const Affine& transform);

}  // namespace sinew
