#include "engine/animation/joint_tracks.hpp"

#include "engine/animation/retarget/own_skeleton.hpp"
#include "engine/animation/scale_factors.hpp"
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

constexpr double kLeastStretch = 1e-3;  // beyond what rounding leaves in baked keys

/// As a share of `from`.
double stretchApart(const Mat3& from, const Mat3& to) {
    return (to - from).cwiseAbs().maxCoeff() / (from.cwiseAbs().maxCoeff() + 1e-30);
}

/// The scale that a clip's rest pose holds against a character's bind pose.
struct HeldStretch {
    double whole = 1;          ///< of most joints, with the change of units [clip's units / m]
    std::vector<Mat3> joints;  ///< beyond that, in each one's own axes
};

/// `saved` and `own` pair joint for joint. A file may leave out all scale, as baked locators do, so a joint that has
/// no more than most others holds none.
HeldStretch heldStretch(const Skeleton& saved, const Skeleton& own) {
    const auto median = [&](const auto& valueOf) {
        std::vector<double> values(saved.size());
        for (int j = 0; j < count(values); ++j) values[j] = valueOf(j);
        std::ranges::sort(values);
        return values[values.size() / 2];
    };
    const double usual = median([&](int j) { return meanScale(saved[j].stretch); });
    HeldStretch held{median([&](int j) { return meanScale(saved[j].stretch) / meanScale(own[j].stretch); }), {}};
    for (int j = 0; j < count(saved); ++j) {
        const Mat3 beyond = saved[j].stretch * (held.whole * own[j].stretch).inverse();
        const bool isPlain = stretchApart(usual * Mat3::Identity(), saved[j].stretch.cwiseAbs()) < kLeastStretch;
        held.joints.push_back(isPlain || !(beyond.determinant() > kLeastStretch) ? Mat3::Identity() : beyond);
    }
    return held;
}

/// By key, against the rest pose and then `held`, in the `axes` that the joint's own have in the bind pose.
std::vector<Mat3> stretchKeysOf(const JointTracks& tracks, int track, const Mat3& held, const Mat3& axes) {
    const Mat3& atRest = tracks.rest[track].stretch;
    const auto keyed = tracks.stretches.find(track);
    if (keyed == tracks.stretches.end() || atRest.determinant() == 0) return {axes * held * axes.transpose()};
    std::vector<Mat3> keys = keyed->second;
    const Mat3 before = atRest.inverse() * held * axes.transpose();
    for (Mat3& key : keys) key = axes * key * before;
    return keys;
}

/// A figure whose joints' scale accounts for its bones' lengths is of another size, and not in other units.
double figureScaleOf(const HeldStretch& held, const OwnSkeleton& own, const Character& character) {
    const double scale = held.whole * character.space.metresPerUnit;
    if (unitFactor(scale) || !unitFactor(held.whole * own.metresPerUnit())) return 1;
    return scale / nearestPowerOfTen(scale);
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
    tracks.setRest(bind.world, nodes);
    const double keyCount = 1 + std::round((take.end - take.start) / tracks.keyTime);
    tracks.reserve(keyCount);
    for (int key = 0; key < keyCount; ++key)
        tracks.addKey(asset.worldTransforms(asset.poseAt(take, take.start + key * tracks.keyTime).nodes), nodes);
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

void JointTracks::setRest(std::span<const Affine> world, std::span<const int> nodes) {
    for (int j = 0; j < count(nodes); ++j) {
        rest[j].bind = rigidPart(world[nodes[j]]);
        rest[j].stretch = rest[j].bind.rotation.conjugate() * world[nodes[j]].linear();
    }
}

void JointTracks::addKey(std::span<const Affine> world, std::span<const int> nodes) {
    std::vector<Rigid>& pose = keys.emplace_back();
    for (int j = 0; j < count(nodes); ++j) {
        const Mat3 stretch =
            pose.emplace_back(rigidPart(world[nodes[j]])).rotation.conjugate() * world[nodes[j]].linear();
        if (stretches.contains(j) || stretchApart(rest[j].stretch, stretch) > kLeastStretch)
            stretches.try_emplace(j, keys.size() - 1, rest[j].stretch).first->second.push_back(stretch);
    }
}

int JointTracks::mostScaledJoint() const {
    constexpr double kClearlyMore = 1.2;  // a child takes its parent's scale, along other axes
    double most = 0.01 / kClearlyMore;
    int found = -1;
    for (const auto& [joint, own] : stretches) {
        double change = 0;
        for (const Mat3& key : own) change = std::max(change, stretchApart(rest[joint].stretch, key));
        if (change > kClearlyMore * most) std::tie(most, found) = std::pair(change, joint);
    }
    return found;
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

std::optional<OwnClip> JointTracks::asClipOf(const Character& character, const Mat3& toYUp) const {
    std::map<std::string, int> tracksByName;
    for (int t = 0; t < count(rest); ++t) tracksByName.try_emplace(plainJointName(rest[t].name), t);
    // The joints in common, in the character's hierarchy, since baked locators have none.
    Skeleton saved;
    std::vector<int> tracks;
    Skeleton bound;
    std::vector<int> joints;
    std::vector<int> kept;
    for (const Joint& joint : character.skeleton) {
        const int above = joint.parent < 0 ? -1 : kept[joint.parent];
        const auto found = tracksByName.find(plainJointName(joint.name));
        kept.push_back(found == tracksByName.end() ? above : count(saved));
        if (found == tracksByName.end()) continue;
        saved.push_back({joint.name, above, rest[found->second].bind, rest[found->second].stretch});
        tracks.push_back(found->second);
        bound.push_back(joint);
        joints.push_back(count(kept) - 1);
    }
    if (2 * saved.size() <= std::min(rest.size(), character.skeleton.size())) return std::nullopt;

    // Either the file's rest pose is the bind pose, or its joints have the character's axes and give that pose.
    const HeldStretch held = heldStretch(saved, bound);
    Skeleton rebound = saved;
    for (int j = 0; j < count(saved); ++j) {
        const int parent = saved[j].parent;
        rebound[j].bind.rotation = Quat(toYUp).conjugate() * bound[j].bind.rotation;
        if (parent < 0) continue;
        const Vec3 offset = held.joints[parent].inverse() * (saved[parent].bind.inverse() * saved[j].position());
        rebound[j].bind.translation = rebound[parent].bind * offset;
    }
    const Mat3 turn = character.space.toYUp.transpose() * toYUp;
    for (const Skeleton* bind : restIsBind ? std::array{&saved, &rebound} : std::array{&rebound, &saved}) {
        JointTracks own{source, *bind, true, space, keyTime, {}};
        const std::optional<OwnSkeleton> match = OwnSkeleton::match(own.asClip(turn), character);
        if (!match) continue;
        for (const std::vector<Rigid>& key : keys)
            for (std::vector<Rigid>& pose = own.keys.emplace_back(); const int track : tracks)
                pose.push_back(key[track]);
        StretchKeys stretch{keyTime, std::vector<std::vector<Mat3>>(character.skeleton.size()),
                            figureScaleOf(held, *match, character)};
        bool isScaled = false;
        for (int j = 0; j < count(saved); ++j) {
            const Mat3 atRest = restIsBind && bind == &saved ? Mat3::Identity() : held.joints[j];
            stretch.joints[joints[j]] =
                stretchKeysOf(*this, tracks[j], atRest, match->axesOf(joints[j]) * turn * (*bind)[j].bind.rotation);
            isScaled |= stretches.contains(tracks[j]) || stretchApart(Mat3::Identity(), atRest) > kLeastStretch;
        }
        if (!isScaled) stretch.joints.clear();
        return OwnClip{own.asClip(turn), std::move(stretch)};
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
        if (key == 0) tracks.setRest(world, nodes);
        tracks.addKey(world, nodes);
    }
    return tracks;
}

}  // namespace sinew
