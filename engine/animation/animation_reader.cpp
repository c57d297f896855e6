#include <assimp/config.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <cstring>

#include "engine/animation/joint_tracks.hpp"
#include "engine/core/text.hpp"
#include "engine/formats/assimp_nodes.hpp"

namespace sinew {
namespace {

/// The times of all its keys, rising [s].
std::vector<double> keyTimes(const aiAnimation& animation, double ticksPerSecond) {
    std::vector<double> times;
    const auto add = [&](const auto* keys, unsigned size) {
        for (const auto& key : std::span(keys, size > 1 ? size : 0))
            if (std::isfinite(key.mTime)) times.push_back(key.mTime / ticksPerSecond);
    };
    for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
        add(channel->mPositionKeys, channel->mNumPositionKeys);
        add(channel->mRotationKeys, channel->mNumRotationKeys);
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end(), [](double a, double b) { return b - a < 2e-4; }), times.end());
    return times;
}

double tickRate(const aiAnimation& animation) { return animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : 25; }

/// Baked keys keep their rate. Sparse ones are sampled at 120 Hz, which every usual frame rate nearly divides.
double keyRate(std::span<const double> times) {
    const double mean = (times.back() - times[0]) / (count(times) - 1);
    const auto isUneven = [&](double a, double b) { return std::abs(b - a - mean) > 0.1 * mean; };
    return mean < 0.1 && std::ranges::adjacent_find(times, isUneven) == times.end() ? usualFrameRate(1 / mean) : 120;
}

template <class Key, class Value>
void interpolateKeys(const Key* keys, unsigned size, double tick, Value& value) {
    if (size == 0) return;
    const Key* next = std::partition_point(keys, keys + size - 1, [&](const Key& key) { return key.mTime < tick; });
    const Key* last = next == keys ? next : next - 1;
    const double share =
        next->mTime > last->mTime ? std::min((tick - last->mTime) / (next->mTime - last->mTime), 1.0) : 1;
    Assimp::Interpolator<Value>()(value, last->mValue, next->mValue, static_cast<ai_real>(share));
}

Affine animatedTransform(const aiNode& node, const aiNodeAnim& channel, double tick) {
    aiVector3D scale;
    aiQuaternion turn;
    aiVector3D move;
    node.mTransformation.Decompose(scale, turn, move);
    interpolateKeys(channel.mScalingKeys, channel.mNumScalingKeys, tick, scale);
    interpolateKeys(channel.mRotationKeys, channel.mNumRotationKeys, tick, turn);
    interpolateKeys(channel.mPositionKeys, channel.mNumPositionKeys, tick, move);
    return Eigen::Translation3d(move.x, move.y, move.z) * Quat(turn.w, turn.x, turn.y, turn.z).normalized() *
           Eigen::Scaling(Vec3(scale.x, scale.y, scale.z));
}

bool isPivot(const aiNode& node) { return std::strstr(node.mName.C_Str(), "_$AssimpFbx$_") != nullptr; }

/// Assimp splits an FBX joint into a chain of pivots. Keys on the joint itself include them all; keys on a pivot do
/// not.
std::vector<bool> findReplacedPivots(const AssimpNodes& tree, std::span<const aiNodeAnim* const> channels) {
    std::vector<bool> replaced(channels.size(), false);
    for (int n = 0; n < count(channels); ++n) {
        const aiNode& joint = *tree.nodes()[n].source;
        for (int above = tree.nodes()[n].parent; channels[n] != nullptr && above >= 0;
             above = tree.nodes()[above].parent) {
            const aiNode& pivot = *tree.nodes()[above].source;
            if (!std::string_view(pivot.mName.C_Str()).starts_with(joint.mName.C_Str() + std::string("_$AssimpFbx$_")))
                break;
            replaced[above] = true;
        }
    }
    return replaced;
}

/// The skinned joints or, in a file of animation alone, the empty nodes from the animated ones down.
std::vector<int> chooseJoints(const AssimpNodes& tree, std::span<const aiNodeAnim* const> channels, Skeleton& rest) {
    std::vector<int> chosen;
    std::vector<int> joints;  // by node: its own, or the nearest above
    std::vector<bool> moves;
    for (const AssimpNodes::Node& node : tree.nodes()) {
        const int n = count(joints);
        const int above = node.parent < 0 ? -1 : joints[node.parent];
        const std::string name = node.source->mName.C_Str();
        moves.push_back(channels[n] != nullptr || (node.parent >= 0 && moves[node.parent]));
        const bool isSkinned = node.joint >= 0 && (node.parent < 0 || node.joint != tree.nodes()[node.parent].joint);
        const bool isJoint =
            !isPivot(*node.source) && (tree.skeleton().empty() ? moves[n] && node.source->mNumMeshes == 0 : isSkinned);
        joints.push_back(isJoint ? count(rest) : above);
        if (!isJoint) continue;
        chosen.push_back(n);
        rest.push_back({name, above, rigidPart(node.world)});
    }
    return chosen;
}

}  // namespace

std::optional<JointTracks> readAnimation(const Path& path, const Warn& warn) {
    Assimp::Importer importer;
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_OPTIMIZE_EMPTY_ANIMATION_CURVES, false);
    const aiScene& scene = importScene(importer, path);
    const aiAnimation* animation = nullptr;
    std::vector<double> times;
    int takes = 0;
    for (const aiAnimation* take : std::span(scene.mAnimations, scene.mNumAnimations)) {
        std::vector<double> own = keyTimes(*take, tickRate(*take));
        takes += own.size() > 1 ? 1 : 0;
        if (own.size() < std::max<std::size_t>(times.size() + 1, 2)) continue;
        animation = take;
        times = std::move(own);
    }
    if (animation == nullptr) return std::nullopt;
    if (takes > 1)
        warn(fmt::format("{}: has {} animations; the longest, \"{}\", plays.", path.string(), takes,
                         animation->mName.C_Str()));

    const AssimpNodes tree(scene, extensionOf(path));
    std::map<std::string_view, const aiNodeAnim*> channelsByName;
    for (const aiNodeAnim* channel : std::span(animation->mChannels, animation->mNumChannels))
        channelsByName[channel->mNodeName.C_Str()] = channel;
    std::vector<const aiNodeAnim*> channels;
    for (const AssimpNodes::Node& node : tree.nodes()) channels.push_back(channelsByName[node.source->mName.C_Str()]);

    JointTracks tracks{path.string(),      {}, !tree.skeleton().empty(), declaredSpace(scene, extensionOf(path)),
                       1 / keyRate(times), {}};
    const std::vector<int> joints = chooseJoints(tree, channels, tracks.rest);
    if (joints.empty()) return std::nullopt;
    tracks.hasMeshes = scene.HasMeshes();
    const double keyCount = 1 + std::round((times.back() - times[0]) / tracks.keyTime);
    tracks.reserve(keyCount);
    const std::vector<bool> replaced = findReplacedPivots(tree, channels);
    std::vector<Affine> world(channels.size(), tree.nodes()[0].world);
    for (int key = 0; key < keyCount; ++key) {
        const double tick = (times[0] + key * tracks.keyTime) * tickRate(*animation);
        for (int n = 0; n < count(world); ++n) {
            const AssimpNodes::Node& node = tree.nodes()[n];
            if (n == 0 && channels[n] == nullptr) continue;
            world[n] = channels[n] != nullptr ? animatedTransform(*node.source, *channels[n], tick)
                                              : localTransform(*node.source);
            if (n > 0) world[n] = replaced[n] ? world[node.parent] : world[node.parent] * world[n];
            if (!world[n].matrix().allFinite())
                throw Error("{}: a key of \"{}\" is not a number. Export it again.", path.string(),
                            node.source->mName.C_Str());
        }
        for (std::vector<Rigid>& pose = tracks.keys.emplace_back(); const int node : joints)
            pose.push_back(rigidPart(world[node]));
    }
    return tracks;
}

}  // namespace sinew
