#include "engine/animation/joint_tracks.hpp"

#include <map>

#include "engine/animation/retarget/own_skeleton.hpp"
#include "engine/content/bind_pose.hpp"
#include "engine/content/joint_names.hpp"
#include "engine/formats/cache/alembic_scene.hpp"

namespace sinew {

namespace {

/// For a file of animation alone: the empty nodes of each tree that has keys, from where it first branches or moves.
std::vector<int> jointsWithoutSkin(const Asset& asset, const std::vector<bool>& isKeyed, Skeleton& rest) {
    const int size = count(asset.nodes);
    std::vector<bool> leadsToKeys = isKeyed;
    std::vector<bool> hasMesh(size, false);
    for (const AssetMesh& mesh : asset.meshes) hasMesh[mesh.node] = true;
    std::vector<bool> hasChildren(size, false);
    std::vector<int> branches(size, 0);
    for (int n = size - 1; n > 0; --n) {
        if (leadsToKeys[n]) leadsToKeys[asset.nodes[n].parent] = true;
        if (!hasMesh[n] && (leadsToKeys[n] || hasChildren[n])) ++branches[asset.nodes[n].parent];
        hasChildren[asset.nodes[n].parent] = true;
    }
    std::vector<int> nodes;
    std::vector<int> joints(size, -1);  // its own, or the nearest above
    for (int n = 1; n < size; ++n) {
        const int above = joints[n] = joints[asset.nodes[n].parent];
        if (hasMesh[n] || !(above >= 0 || isKeyed[n] || (leadsToKeys[n] && branches[n] > 1))) continue;
        joints[n] = count(nodes);
        nodes.push_back(n);
        rest.push_back({asset.nodes[n].name, above, {}});
    }
    return nodes;
}

}  // namespace

std::optional<JointTracks> tracksOf(const Asset& asset, const AssetTake& take) {
    constexpr double kSparseRate = 120;  // [Hz], which every usual frame rate nearly divides
    const BindPose bind(asset);
    std::vector<bool> isKeyed(asset.nodes.size(), false);
    for (const int node : take.keyedNodes) isKeyed[node] = true;
    JointTracks tracks{asset.source,
                       bind.skeleton,
                       !bind.skeleton.empty(),
                       asset.space,
                       1 / (take.keyRate > 0 ? take.keyRate : kSparseRate),
                       {}};
    const std::vector<int> nodes = tracks.restIsBind ? bind.jointNodes : jointsWithoutSkin(asset, isKeyed, tracks.rest);
    if (nodes.empty() || take.keyedNodes.empty()) return std::nullopt;
    for (int j = 0; j < count(nodes); ++j) tracks.rest[j].bind = rigidPart(bind.world[nodes[j]]);
    const double keyCount = 1 + std::round((take.end - take.start) / tracks.keyTime);
    tracks.reserve(keyCount);
    for (int key = 0; key < keyCount; ++key) {
        const std::vector<Affine> world =
            asset.worldTransforms(asset.poseAt(take, take.start + key * tracks.keyTime).nodes);
        for (std::vector<Rigid>& pose = tracks.keys.emplace_back(); const int node : nodes)
            pose.push_back(rigidPart(world[node]));
    }
    return tracks;
}

EvenFrames::EvenFrames(std::span<const double> frames) : first(frames[0]) {
    if (frames.size() == 1) return;
    const double mean = (frames.back() - first) / static_cast<double>(frames.size() - 1);
    const auto isUneven = [&](double a, double b) { return std::abs(b - a - mean) > 0.01 * mean; };
    if (std::ranges::adjacent_find(frames, isUneven) == frames.end() && mean > 1e-3) step = mean;
    if (std::ceil(first - 1e-3) <= frames.back()) first = std::ceil(first - 1e-3);
    count = 1 + std::floor((frames.back() - first) / step + 1e-3);
}

void JointTracks::reserve(double keyCount) {
    if (count(rest) > kMostBvhJoints || !(keyCount <= kMostBvhFrames && keyCount * count(rest) <= kMostJointKeys))
        throw Error(
            "{}: has {} joints and {:.0f} frames; the limits are {} joints, {} frames and {:.0f} of both multiplied. "
            "Split or trim it.",
            source, rest.size(), keyCount, kMostBvhJoints, kMostBvhFrames, kMostJointKeys);
    keys.reserve(static_cast<std::size_t>(keyCount));
}

BvhClip JointTracks::asClip(const Mat3& turn) const {
    const Quat turned(turn);
    BvhClip clip{source, {}, count(keys), keyTime, 0, {}, keys};
    for (const Joint& joint : rest) {
        const Vec3 above = joint.parent < 0 ? Vec3::Zero() : rest[joint.parent].position();
        clip.joints.push_back({joint.name, joint.parent, turn * (joint.position() - above), {}, 0, {}});
    }
    for (std::vector<Rigid>& pose : clip.poses)
        for (int j = 0; j < count(pose); ++j)
            pose[j] = {turned * pose[j].rotation * (turned * rest[j].bind.rotation).conjugate(),
                       turn * pose[j].translation};
    return clip;
}

std::optional<BvhClip> JointTracks::asClipOf(const Character& character, const Mat3& toYUp) const {
    std::map<std::string, int> tracksByName;
    for (int t = 0; t < count(rest); ++t) tracksByName.try_emplace(plainJointName(rest[t].name), t);
    // The joints in common, in the character's hierarchy, since baked locators have none.
    Skeleton saved;
    std::vector<int> tracks;
    std::vector<Quat> bindRotations;
    std::vector<int> kept;
    for (const Joint& joint : character.skeleton) {
        const int above = joint.parent < 0 ? -1 : kept[joint.parent];
        const auto found = tracksByName.find(plainJointName(joint.name));
        kept.push_back(found == tracksByName.end() ? above : count(saved));
        if (found == tracksByName.end()) continue;
        saved.push_back({joint.name, above, rest[found->second].bind});
        tracks.push_back(found->second);
        bindRotations.push_back(Quat(toYUp).conjugate() * joint.bind.rotation);
    }
    if (2 * saved.size() <= std::min(rest.size(), character.skeleton.size())) return std::nullopt;

    // Either the file's rest pose is the bind pose, or its joints have the character's axes and give that pose.
    Skeleton rebound = saved;
    for (int j = 0; j < count(saved); ++j) {
        const int parent = saved[j].parent;
        rebound[j].bind.rotation = bindRotations[j];
        if (parent >= 0)
            rebound[j].bind.translation = rebound[parent].bind * (saved[parent].bind.inverse() * saved[j].position());
    }
    const Mat3 turn = character.space.toYUp.transpose() * toYUp;
    for (const Skeleton* bind : restIsBind ? std::array{&saved, &rebound} : std::array{&rebound, &saved}) {
        JointTracks own{source, *bind, true, space, keyTime, {}};
        if (!OwnSkeleton::match(own.asClip(turn), character)) continue;
        for (const std::vector<Rigid>& key : keys)
            for (std::vector<Rigid>& pose = own.keys.emplace_back(); const int track : tracks)
                pose.push_back(key[track]);
        return own.asClip(turn);
    }
    return std::nullopt;
}

JointTracks readTransforms(const AlembicScene& scene, const std::string& source) {
    JointTracks tracks;
    tracks.source = source;
    std::vector<int> nodes;
    std::vector<int> joints;  // by node: its own, or the nearest above
    for (const AlembicScene::Node& node : scene.nodes) {
        const int above = node.parent < 0 ? -1 : joints[node.parent];
        if (node.isTransform) nodes.push_back(count(joints));
        joints.push_back(node.isTransform ? count(tracks.rest) : above);
        if (node.isTransform) tracks.rest.push_back({node.name, above, {}});
    }
    const double fps = scene.fps();
    const EvenFrames even(scene.frames());
    tracks.keyTime = even.step / fps;
    tracks.reserve(even.count);
    for (int key = 0; key < even.count; ++key) {
        const std::vector<Eigen::Affine3d> world = scene.worldTransforms((even.first + key * even.step) / fps);
        for (std::vector<Rigid>& pose = tracks.keys.emplace_back(); const int node : nodes)
            pose.push_back(rigidPart(world[node]));
    }
    for (int j = 0; j < count(nodes); ++j) tracks.rest[j].bind = tracks.keys[0][j];
    return tracks;
}

}  // namespace sinew
