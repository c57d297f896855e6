#include "engine/animation/clip_binding.hpp"

#include <map>
#include <set>

#include "engine/animation/scale_factors.hpp"
#include "engine/content/humanoid.hpp"
#include "engine/core/files.hpp"
#include "engine/formats/asset_character.hpp"

namespace sinew {
namespace {

/// For each name, one of `candidates`, or -1. Whole names pair first, and those that repeat pair in turn.
std::vector<int> pairByName(std::span<const std::string> names, const Asset& asset, std::span<const int> candidates) {
    std::vector<int> nodes(names.size(), -1);
    std::vector<bool> isTaken(asset.nodes.size(), false);
    for (const bool isWhole : {true, false}) {
        const auto keyOf = [&](const std::string& name) { return isWhole ? name : plainJointName(name); };
        std::multimap<std::string, int> left;
        for (const int node : candidates)
            if (!isTaken[node]) left.emplace(keyOf(asset.nodes[node].name), node);
        for (int i = 0; i < count(names); ++i) {
            const auto [first, end] = left.equal_range(keyOf(names[i]));
            if (nodes[i] >= 0 || first == end) continue;
            isTaken[nodes[i] = first->second] = true;
            left.erase(first);
        }
    }
    return nodes;
}

struct BoneOffsets {
    Vec3 own;  ///< [m]
    Vec3 inClip;
};

/// The metres in a unit of the clip, if its bones are the character's. A few may have another length, as a pelvis
/// does that was saved away from its root.
std::optional<double> fitBones(std::span<const BoneOffsets> bones) {
    constexpr double kTolerance = 0.01;  // of the longest bone
    double longest = 0;
    for (const BoneOffsets& bone : bones) longest = std::max(longest, bone.own.norm());
    std::vector<double> ratios;
    for (const BoneOffsets& bone : bones)
        if (bone.own.norm() > 0.1 * longest && bone.inClip.norm() > 0)
            ratios.push_back(bone.own.norm() / bone.inClip.norm());
    if (ratios.empty()) return std::nullopt;
    std::ranges::sort(ratios);
    const double metres = ratios[ratios.size() / 2];
    int moved = 0;
    for (const BoneOffsets& bone : bones) {
        if ((bone.inClip * metres - bone.own).norm() < kTolerance * longest) continue;
        if (std::abs(bone.inClip.norm() * metres - bone.own.norm()) < kTolerance * longest) return std::nullopt;
        ++moved;
    }
    return 10 * moved <= count(bones) ? std::optional(metres) : std::nullopt;
}

class ClipBinder {
public:
    ClipBinder(const Asset& asset, const Character& character) : asset_(asset), character_(character), bind_(asset) {
        std::error_code ignored;
        isOwnFile_ = std::filesystem::equivalent(asset.source, character.source, ignored);
        std::set<int> withMesh;
        for (const AssetMesh& mesh : asset.meshes) withMesh.insert(mesh.node);
        std::vector<int> candidates = bind_.jointNodes;
        for (int n = 0; n < count(asset.nodes); ++n)
            if (!isJoint(n) && !withMesh.contains(n)) candidates.push_back(n);
        std::vector<std::string> names;
        for (const Joint& joint : character.skeleton) names.push_back(joint.name);
        nodes_ = pairByName(names, asset, candidates);
        clipJointCount_ = bind_.skeleton.empty() ? count(candidates) - 1 : count(bind_.skeleton);
    }

    std::optional<ClipBinding> bind(const AssetTake& take, const std::optional<Mat3>& toYUp) {
        const Skeleton& skeleton = character_.skeleton;
        binding_.space = isOwnFile_ ? character_.space : declaredSpace();
        binding_.space.toYUp = toYUp.value_or(binding_.space.toYUp);
        binding_.joints.resize(skeleton.size());
        if (isOwnFile_) {
            for (int j = 0; j < count(skeleton); ++j)
                if (nodes_[j] >= 0)
                    setJoint(j,
                             character_.space.toYUp * bind_.world[nodes_[j]].linear() * binding_.space.metresPerUnit);
        } else if (!skeleton.empty()) {
            const auto paired = std::ranges::count_if(nodes_, [](int node) { return node >= 0; });
            const bool isBound = !bind_.skeleton.empty();
            if (2 * paired <= std::min(clipJointCount_, count(skeleton)) ||
                !(fitJoints(!isBound) || fitJoints(isBound)))
                return std::nullopt;
        }
        bindMeshes(take);
        return binding_;
    }

private:
    [[nodiscard]] bool isJoint(int node) const {
        return bind_.joints[node] >= 0 && bind_.jointNodes[bind_.joints[node]] == node;
    }

    /// A humanoid that lies down in its declared axes was stood upright, and so is its animation.
    [[nodiscard]] FileSpace declaredSpace() const {
        Skeleton declared = bind_.skeleton;
        for (Joint& joint : declared) joint.bind.translation = asset_.space.toYUp * joint.position();
        return {asset_.space.metresPerUnit, uprightRotation(declared) * asset_.space.toYUp};
    }

    /// `axes` are the node's in the character's bind pose [m].
    void setJoint(int j, const Mat3& axes) {
        NodeBinding& joint = binding_.joints[j];
        joint.node = nodes_[j];
        joint.fromBind.linear() = axes.inverse();
        joint.fromBind.translation() = -joint.fromBind.linear() * character_.skeleton[j].position();
    }

    /// Either the clip's joints have the character's axes, whatever its pose, or its rest pose is the bind pose.
    bool fitJoints(bool hasOwnAxes) {
        const Skeleton& skeleton = character_.skeleton;
        const auto ownAxes = [&](int j) -> Mat3 { return skeleton[j].bind.rotation * skeleton[j].stretch; };
        const auto top =
            static_cast<int>(std::ranges::find_if(nodes_, [](int node) { return node > 0; }) - nodes_.begin());
        if (top == count(nodes_)) return false;
        const double ownScale = meanScale(skeleton[top].stretch);
        const double clipScale = meanScale(bind_.world[nodes_[top]].linear());
        std::vector<BoneOffsets> bones;
        for (int j = 0; j < count(skeleton); ++j) {
            int above = skeleton[j].parent;
            while (above >= 0 && nodes_[above] <= 0) above = skeleton[above].parent;
            if (nodes_[j] < 0 || above < 0) continue;
            const Affine& parent = bind_.world[nodes_[above]];
            const Vec3 own = skeleton[j].position() - skeleton[above].position();
            const Vec3 inClip = bind_.world[nodes_[j]].translation() - parent.translation();
            bones.push_back(hasOwnAxes ? BoneOffsets{ownAxes(above).inverse() * own * ownScale,
                                                     parent.linear().inverse() * inClip * clipScale}
                                       : BoneOffsets{own, binding_.space.toYUp * inClip});
        }
        const std::optional<double> fitted = fitBones(bones);
        if (!fitted) return false;
        // Bones of another size are a scaled figure if a node's scale accounts for that. Otherwise the clip is resized.
        const double ratio = *fitted / asset_.space.metresPerUnit;
        const bool isScaled = !unitFactor(ratio) && unitFactor(*fitted * clipScale / ownScale);
        const double metres = asset_.space.metresPerUnit * unitFactor(ratio).value_or(ratio);
        binding_.space.metresPerUnit = isScaled ? asset_.space.metresPerUnit * nearestPowerOfTen(ratio) : metres;
        for (int j = 0; j < count(skeleton); ++j)
            if (nodes_[j] >= 0)
                setJoint(j, hasOwnAxes && nodes_[j] > 0
                                ? Mat3(ownAxes(j) * (metres * clipScale / ownScale))
                                : Mat3(binding_.space.toYUp * bind_.world[nodes_[j]].linear() * metres));
        return true;
    }

    void bindMeshes(const AssetTake& take) {
        std::vector<int> candidates;
        for (const AssetMesh& mesh : asset_.meshes) candidates.push_back(mesh.node);
        for (int n = 1; n < count(asset_.nodes) && asset_.meshes.empty(); ++n) candidates.push_back(n);
        std::vector<std::string> names;
        for (const Mesh& mesh : character_.meshes) names.push_back(mesh.name);
        const std::vector<int> nodes = pairByName(names, asset_, candidates);
        const std::set<int> keyed(take.keyedNodes.begin(), take.keyedNodes.end());
        binding_.meshes.resize(names.size());
        for (int m = 0; m < count(names); ++m) {
            if (nodes[m] < 0 || character_.meshes[m].isSkinned) continue;
            const std::span<const Influence> weights = character_.weights[character_.meshes[m].surfacePoints[0]];
            const NodeBinding joint = weights.empty() ? NodeBinding() : binding_.joints[weights[0].joint];
            int above = nodes[m];
            bool isKeyed = false;
            for (; above >= 0 && above != joint.node; above = asset_.nodes[above].parent)
                isKeyed = isKeyed || keyed.contains(above);
            if (!isKeyed && !isOwnFile_) continue;
            Affine toFile = Affine::Identity();
            toFile.linear() = binding_.space.toYUp.transpose() / binding_.space.metresPerUnit;
            binding_.meshes[m] = {nodes[m], bind_.world[nodes[m]].inverse() *
                                                (above >= 0 ? bind_.world[above] * joint.fromBind : toFile)};
            if (isOwnFile_ || (extensionOf(asset_.source) == ".fbx") != (extensionOf(character_.source) == ".fbx"))
                continue;
            // The clip may have been saved with the mesh elsewhere. Within a format, its node's axes stay the same.
            Affine& fromBind = binding_.meshes[m].fromBind;
            const Affine own = character_.meshes[m].node.inverse();
            fromBind.affine() =
                nearestPowerOfTen(meanScale(fromBind.linear()) / meanScale(own.linear())) * own.affine();
        }
    }

    const Asset& asset_;
    const Character& character_;
    BindPose bind_;
    bool isOwnFile_ = false;
    std::vector<int> nodes_;  ///< by joint
    int clipJointCount_ = 0;
    ClipBinding binding_;
};

}  // namespace

Affine ClipBinding::carried(const NodeBinding& part, std::span<const Affine> world) const {
    Affine transform = world[part.node] * part.fromBind;
    transform.affine() = space.metresPerUnit * space.toYUp * transform.affine();
    return transform;
}

std::optional<ClipBinding> bindClip(const Asset& asset, const AssetTake& take, const Character& character,
                                    const std::optional<Mat3>& toYUp) {
    return ClipBinder(asset, character).bind(take, toYUp);
}

std::vector<ChannelBinding> bindChannels(const Asset& asset, const AssetTake& take, const Character& character) {
    const std::set<int> keyed(take.keyedChannels.begin(), take.keyedChannels.end());
    std::vector<int> candidates;
    std::map<std::string, int> anyMesh;
    std::map<std::pair<int, std::string>, int> byNode;
    for (const AssetMesh& mesh : asset.meshes) {
        candidates.push_back(mesh.node);
        for (int m = 0; const std::string& name : shapeNamesOf(mesh)) {
            const int channel = byNode[{mesh.node, name}] = mesh.morphs[m++].channel;
            if (keyed.contains(channel)) anyMesh.emplace(name, channel);
        }
    }
    std::vector<std::string> names;
    for (const Mesh& mesh : character.meshes) names.push_back(mesh.name);
    const std::vector<int> nodes = pairByName(names, asset, candidates);
    std::vector<ChannelBinding> bindings;
    for (int s = 0; s < count(character.shapes); ++s) {
        const Shape& shape = character.shapes[s];
        for (int p = 0; p < count(shape.parts) && anyMesh.contains(shape.name); ++p) {
            const auto own = byNode.find({nodes[shape.parts[p].mesh], shape.name});
            const int channel = own != byNode.end() ? own->second : anyMesh[shape.name];
            if (keyed.contains(channel)) bindings.push_back({s, p, channel});
        }
    }
    return bindings;
}

}  // namespace sinew
