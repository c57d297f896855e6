#include "engine/animation/asset_motion.hpp"

#include "engine/animation/joint_tracks.hpp"

namespace sinew {
namespace {

/// Beyond what rounding leaves in baked keys.
bool movesApart(const Affine& whole, const Affine& other, const Vec3& place) {
    constexpr double kLeastStrain = 1e-4;
    constexpr double kLeastMove = 1e-5;  // [m]
    return (whole.linear() - other.linear()).cwiseAbs().maxCoeff() > kLeastStrain ||
           (whole * place - other * place).norm() > kLeastMove;
}

}  // namespace

AssetMotion::AssetMotion(std::shared_ptr<const Asset> asset, const AssetTake& played,
                         std::shared_ptr<const Motion> joints)
    : asset_(std::move(asset)), played_(played), joints_(std::move(joints)) {
    for (const AssetTake& take : asset_->takes) animations.push_back(take.name);
    animation = static_cast<int>(&played - asset_->takes.data());
    manner = joints_ ? joints_->manner : "as written";
    scale = joints_ ? joints_->scale : 1;
}

AssetMotion::AssetMotion(std::shared_ptr<const Asset> asset, const AssetTake& played, const Figure& figure,
                         ClipBinding binding, double fps, HandPose hands)
    : AssetMotion(std::move(asset), played, nullptr) {
    constexpr double kMostKeysAFrame = 8;
    const Character& character = figure.character;
    binding_ = std::move(binding);
    skeleton_ = character.skeleton;
    // A figure that stays scaled as a whole is simulated at the model's size, so that its muscles and bones scale too.
    if (const double first = figureScale(played.start);
        first > 1e-3 && std::abs(first - 1) > 1e-3 && std::abs(figureScale(played.end) / first - 1) < 1e-4)
        binding_.space.metresPerUnit /= scale = first;
    // Keys fall on the shot's frames, and between them where the take's own are denser.
    const double keyTime = 1 / (fps * std::clamp(std::round(played.keyRate / fps), 1.0, kMostKeysAFrame));
    JointTracks tracks{asset_->source, skeleton_, true, {}, keyTime, {}};
    const double keyCount = 1 + std::floor((played.end - played.start) / keyTime + 0.01);
    tracks.reserve(keyCount);
    auto poses = std::make_shared<std::vector<Pose>>();
    std::vector<bool> isStretched(skeleton_.size(), false);
    std::vector<bool> isLoose(character.meshes.size(), false);
    for (int key = 0; key < keyCount; ++key) {
        const std::vector<Affine> world =
            asset_->worldTransforms(asset_->poseAt(played, played.start + key * keyTime).nodes);
        const JointMoves moves = jointMoves(world);
        poses->push_back(moves.rigid);
        std::vector<Rigid>& joints = tracks.keys.emplace_back();
        for (int j = 0; j < count(skeleton_); ++j) {
            joints.push_back(moves.rigid[j] * skeleton_[j].bind);
            if (movesApart(moves.whole[j], affineOf(moves.rigid[j]), skeleton_[j].position())) isStretched[j] = true;
        }
        for (int m = 0; m < count(isLoose); ++m) {
            if (binding_.meshes[m].node < 0) continue;
            const int point = character.meshes[m].surfacePoints[0];
            const Affine carrier =
                skeleton_.empty() ? Affine::Identity() : moves.whole[character.weights[point][0].joint];
            if (movesApart(binding_.carried(binding_.meshes[m], world), carrier,
                           character.surface.points[point].cast<double>()))
                isLoose[m] = true;
        }
    }
    scalesJoints_ = std::ranges::count(isStretched, true) > 0;
    listLoosePoints(character, isStretched, isLoose);
    const PoseOfFrame poseAt = withHandPose([poses](int key) { return (*poses)[key]; }, figure, hands);
    joints_ = std::make_shared<KeyedMotion>([this, poseAt](int key) { return toLocalPose(skeleton_, poseAt(key)); },
                                            count(*poses), keyTime,
                                            skeleton_.size() > 1 ? findTakeStarts(tracks.asClip()) : std::vector{0});
}

double AssetMotion::figureScale(double time) const {
    std::vector<double> scales;
    for (const Affine& joint : jointMoves(asset_->worldTransforms(asset_->poseAt(played_, time).nodes)).whole)
        scales.push_back(std::cbrt(joint.linear().determinant()));
    std::ranges::sort(scales);
    return scales.empty() ? 1 : scales[scales.size() / 2];
}

AssetPose AssetMotion::poseAt(const Take& take, double time) const {
    return asset_->poseAt(played_, played_.start + std::clamp(time, take.start, take.end));
}

AssetMotion::JointMoves AssetMotion::jointMoves(std::span<const Affine> world) const {
    JointMoves moves{std::vector(skeleton_.size(), Affine::Identity()), Pose(skeleton_.size())};
    for (int j = 0; j < count(skeleton_); ++j) {
        const NodeBinding& joint = binding_.joints[j];
        const Vec3& position = skeleton_[j].position();
        if (joint.node >= 0) {
            moves.whole[j] = binding_.carried(joint, world);
            const Quat rotation = Quat(binding_.space.toYUp) * rigidPart(world[joint.node]).rotation *
                                  rigidPart(joint.fromBind.inverse()).rotation.conjugate();
            moves.rigid[j] = {rotation, moves.whole[j] * position - rotation * position};
        } else if (const int parent = skeleton_[j].parent; parent >= 0) {
            moves.whole[j] = moves.whole[parent];
            moves.rigid[j] = {moves.rigid[parent].rotation,
                              moves.whole[j] * position - moves.rigid[parent].rotation * position};
        }
    }
    return moves;
}

void AssetMotion::listLoosePoints(const Character& character, const std::vector<bool>& isStretched,
                                  const std::vector<bool>& isLoose) {
    std::vector<int> meshes(character.surface.points.size(), -1);
    for (int m = 0; m < count(isLoose); ++m) {
        rebindings_.push_back(character.meshes[m].rebinding);
        if (!isLoose[m] && rebindings_[m].empty()) continue;
        for (const int p : character.meshes[m].surfacePoints) meshes[p] = m;
    }
    for (int p = 0; p < count(meshes); ++p) {
        if (meshes[p] < 0 &&
            std::ranges::none_of(character.weights[p], [&](const Influence& own) { return isStretched[own.joint]; }))
            continue;
        loose_.push_back({p, character.surface.points[p], meshes[p]});
        looseWeights_.push(character.weights[p]);
    }
}

void AssetMotion::addShapes(const Character& character, const std::map<std::string, double>& held) {
    for (const ChannelBinding& part : bindChannels(*asset_, played_, character)) {
        const Shape& shape = character.shapes[part.shape];
        keysShapes_ = true;
        if (held.contains(shape.name)) continue;
        if (shapes_.empty() || shapes_.back().parts[0].shape != part.shape) shapes_.push_back({shape, {}});
        shapes_.back().parts.push_back(part);
    }
}

bool AssetMotion::movesAnything() const {
    const auto isBound = [](const NodeBinding& part) { return part.node >= 0; };
    return keysShapes_ || std::ranges::any_of(binding_.joints, isBound) ||
           std::ranges::any_of(binding_.meshes, isBound);
}

Vec3 AssetMotion::placeInFile(int loose, const Vec3& shaped, std::span<const Affine> joints,
                              std::span<const Affine> meshes) const {
    const int mesh = loose_[loose].mesh;
    if (mesh >= 0 && rebindings_[mesh].empty()) return meshes[mesh] * shaped;
    Vec3 stored = shaped;
    if (mesh >= 0) {
        Affine blend = Affine::Identity();
        blend.affine().setZero();
        for (const auto& [joint, weight] : looseWeights_[loose])
            blend.affine() += weight * rebindings_[mesh][joint].affine();
        stored = blend.inverse() * shaped;
    }
    Vec3 place = Vec3::Zero();
    for (const auto& [joint, weight] : looseWeights_[loose])
        place += weight * (joints[joint] * (mesh >= 0 ? rebindings_[mesh][joint] * stored : stored));
    return place.allFinite() ? place : Vec3(joints[looseWeights_[loose][0].joint] * shaped);
}

void AssetMotion::addShapeWeights(const Take& take, double time, std::span<float> weights) const {
    if (shapes_.empty()) return;
    const AssetPose pose = poseAt(take, time);
    for (const auto& [shape, parts] : shapes_)
        weights[parts[0].shape] +=
            static_cast<float>(pose.weights[parts[0].channel]) - shape.parts[parts[0].part].savedWeight;
}

std::vector<Affine> AssetMotion::stretches(const Take& take, double time) const {
    if (!scalesJoints_) return joints_->stretches(take, time);
    auto [whole, rigid] = jointMoves(asset_->worldTransforms(poseAt(take, time).nodes));
    for (int j = 0; j < count(whole); ++j) whole[j] = affineOf(rigid[j].inverse()) * whole[j];
    return std::move(whole);
}

void AssetMotion::addSurfaceDeltas(const Take& take, double time, std::span<Vec3f> moves) const {
    const AssetPose pose = shapes_.empty() && loose_.empty() ? AssetPose() : poseAt(take, time);
    for (const auto& [shape, parts] : shapes_)
        for (const ChannelBinding& own : parts)
            shape.set(shape.parts[own.part], static_cast<float>(pose.weights[own.channel]), moves);
    if (loose_.empty()) return joints_->addSurfaceDeltas(take, time, moves);
    const std::vector<Affine> world = asset_->worldTransforms(pose.nodes);
    const JointMoves joints = jointMoves(world);
    std::vector<Affine> rigid;
    for (const Rigid& joint : joints.rigid) rigid.push_back(affineOf(joint));
    std::vector<Affine> meshes;
    for (const NodeBinding& mesh : binding_.meshes)
        meshes.push_back(mesh.node < 0 ? Affine::Identity() : binding_.carried(mesh, world));
#pragma omp parallel for
    for (int i = 0; i < count(loose_); ++i) {
        const LoosePoint& own = loose_[i];
        const Vec3 shaped = (own.rest + moves[own.point]).cast<double>();
        Mat3 turn = Mat3::Identity() * (looseWeights_[i].empty() ? 1 : 0);
        Vec3 beyond = placeInFile(i, shaped, joints.whole, meshes) - turn * shaped;
        for (const Influence& influence : looseWeights_[i]) {
            turn += influence.weight * rigid[influence.joint].linear();
            beyond -= influence.weight * (rigid[influence.joint] * shaped);
        }
        moves[own.point] += beforeSkinning(turn, beyond).cast<float>();
    }
}

}  // namespace sinew
