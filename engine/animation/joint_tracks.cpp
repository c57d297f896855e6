#include "engine/animation/joint_tracks.hpp"

#include <map>

#include "engine/animation/retarget/own_skeleton.hpp"
#include "engine/content/joint_names.hpp"
#include "engine/formats/cache/alembic_scene.hpp"

namespace sinew {

Rigid rigidPart(const Eigen::Affine3d& transform) {
    return {frameFrom(transform.linear().col(0), transform.linear().col(1)), transform.translation()};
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
    std::vector<double> frames = scene.times();
    for (double& frame : frames) frame *= fps;
    const EvenFrames even(frames);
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
