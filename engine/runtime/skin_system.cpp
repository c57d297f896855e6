#include "engine/runtime/skin_system.hpp"

#include "engine/rigging/flesh/flesh_rig.hpp"
#include "engine/rigging/flesh/underlay.hpp"
#include "engine/rigging/tissue.hpp"
#include "solvers/skin/bone_distance.hpp"

namespace sinew {

void SkinSystem::findSupport(const Model& model, const StepPose& pose, const FleshSystem& flesh) {
    constexpr float kPressedFirmness = 3;  // over a muscle's
    constexpr float kFullFold = 0.2F;      // the share of the skin nearby that is crushed
    const SkinRig& rig = *model.body->skin;
    const auto size = static_cast<float>(model.body->figure.size);
    support_.flesh.resize(rig.points.size());
    support_.shapeDeltas.resize(rig.points.size());
    support_.anatomyDepth.assign(rig.points.size(), -size);
    support_.anatomyFirmness.assign(rig.points.size(), 0);
    support_.headroom.assign(rig.points.size(), size * kContactReach / 2);
    const AnatomyPush& push = flesh.push();
#pragma omp parallel for
    for (int i = 0; i < count(rig.points); ++i) {
        support_.flesh[i] = pose.skin.points[i];
        support_.shapeDeltas[i] = pose.shapeDeltas[rig.points[i]];
        if (flesh.moves().empty()) continue;
        const int b = rig.coarsePoints[i];
        const Vec3f normal = pose.skin.normals[i];
        support_.flesh[i] += flesh.moves()[b];
        // The flesh has risen by the blurred bulge; what stands out further presses on the skin.
        support_.anatomyDepth[i] = -push.depths[b] - push.bulges[b].dot(normal);
        support_.anatomyFirmness[i] = push.firmness[b];
        support_.headroom[i] = size * flesh.headroom()[b];
        // Flesh in a fold is under pressure. It holds the skin out, whose stiffness would round the lips into a
        // trench.
        const float pressed = smoothstep(0.0F, kFullFold, push.folds[b]);
        support_.anatomyDepth[i] -= pressed * std::min(support_.anatomyDepth[i], 0.0F);
        support_.anatomyFirmness[i] = std::max(support_.anatomyFirmness[i], kPressedFirmness * pressed);
    }
    const float reach = size * kContactReach / 4;
    support_.obstacleNormals.assign(rig.points.size(), Vec3f::Zero());
#pragma omp parallel for
    for (int i = 0; i < rig.freeCount(); ++i) {
        if (support_.headroom[i] > reach || pose.arrival < 1) continue;
        const auto hit =
            flesh.touch().nearestObstacle(pose.contactOrigin + support_.flesh[i].cast<double>(), 2 * reach);
        if (!hit || hit->distance > 2 * support_.headroom[i] + reach / 4) continue;
        support_.obstacleNormals[i] = hit->normal;
        // Where the bones drive flesh through an obstacle, the skin goes with it.
        support_.headroom[i] = std::max(hit->distance, std::min(-hit->distance - 2 * reach, 0.0F));
    }
}

/// Skin that is stretched over a joint has slid far from where the anatomy was measured, so it asks the bones
/// themselves.
void SkinSystem::findBoneContacts(const Model& model, const StepPose& pose, const AnatomyPush& push) {
    constexpr float kCover = 0.005F;      // [adult m]; the contact sets in this far off the bone
    constexpr float kBoneOverMuscle = 8;  // in stiffness; only the skin itself gives
    constexpr float kFullTautness = 0.3F;
    const SkinRig& rig = *model.body->skin;
    const float cover = kCover * static_cast<float>(model.body->figure.size);
    const float reach = 3 * cover;
    std::vector<PlacedBone> bones;
    bones.reserve(pose.bones.size());
    for (int b = 0; b < count(pose.bones); ++b) bones.push_back({model.body->underlay->bones[b], pose.bones[b]});
    std::vector<float> firmness(rig.freeCount());
    std::vector<Vec3f> slid(firmness.size());
#pragma omp parallel for
    for (int i = 0; i < count(slid); ++i) {
        firmness[i] = smoothstep(0.0F, kFullTautness, push.tautness[rig.coarsePoints[i]]) *
                      model.maps[kContactMap][rig.points[i]] * static_cast<float>(model.settings.skinBones);
        slid[i] = support_.flesh[i] + cloth_.slide(i);
    }
    const std::vector<float> distances = boneDistances(slid, bones, reach, firmness);
    for (int i = 0; i < count(slid); ++i) {
        const float depth = cover - distances[i];
        if (distances[i] == reach || depth <= support_.anatomyDepth[i]) continue;
        support_.anatomyDepth[i] = mix(support_.anatomyDepth[i], depth, std::min(firmness[i], 1.0F));
        support_.anatomyFirmness[i] = std::max(support_.anatomyFirmness[i], kBoneOverMuscle * firmness[i]);
    }
}

void SkinSystem::reset(const Model& model, const StepPose& pose, const FleshSystem& flesh) {
    findSupport(model, pose, flesh);
    cloth_.reset(model.body->skin->sheet, model.tissue->skin, support_, pose.skin);
}

void SkinSystem::step(const Model& model, const StepPose& pose, const FleshSystem& flesh) {
    findSupport(model, pose, flesh);
    if (!model.body->flesh->isEmpty()) findBoneContacts(model, pose, flesh.push());
    cloth_.step(model.body->skin->sheet, model.tissue->skin, support_, pose.skin, model.stencil(),
                model.settings.skinSweeps);
}

std::vector<Vec3f> SkinSystem::moves(const Model& model, const StepPose& pose, const FleshSystem& flesh) const {
    const SkinRig& rig = *model.body->skin;
    const int first = count(rig.points);
    const auto fleshMove = [&](int i) {
        return flesh.moves().empty() ? Vec3f::Zero() : flesh.moves()[rig.coarsePoints[i]];
    };
    std::vector<Vec3f> cloth(first);
    std::vector<Vec3f> normals(first);
    std::vector<float> rooms(first);
    std::vector<Vec3f> moves(rig.points.size() + rig.riders.size(), Vec3f::Zero());
#pragma omp parallel for
    for (int i = 0; i < first; ++i) {
        const Vec3f offset = rig.freedom[rig.points[i]] * cloth_.offset(i);
        cloth[i] = support_.flesh[i] + offset;
        normals[i] = cloth_.normal(i);
        rooms[i] = std::max(support_.headroom[i] - normals[i].dot(offset), 0.0F);
        moves[i] = cloth[i] - pose.skin.points[i] - fleshMove(i);
    }
#pragma omp parallel for
    for (int r = 0; r < count(rig.riders); ++r)
        if (!rig.carriers[r].empty()) moves[first + r] = weightedSum(rig.carriers[r], moves);
    moves = rig.fairing.blurred(std::move(moves));

    std::vector<Vec3f> skinned;
    std::vector<Quatf> rotations;
    rig.boundRiders.skin(pose.skinning, skinned, rotations);
    std::vector<Vec3f> carried = skinned;
    flesh.embed(model, model.body->flesh->onRiders, carried);
    const float reach = static_cast<float>(model.body->figure.size) * kContactReach / 4;
#pragma omp parallel for
    for (int i = 0; i < count(moves); ++i) {
        const int r = i - first;
        const Influence own{i, 1};
        const std::span<const Influence> row = r < 0 ? std::span(&own, 1) : rig.carriers[r];
        const Vec3f plain = r < 0 ? pose.skin.points[i] : skinned[r];
        moves[i] += r < 0 ? fleshMove(i) : Vec3f(carried[r] - plain);
        const float nearness = row.empty() ? 0 : smoothstep(reach, reach / 2, weightedSum(row, support_.headroom));
        if (nearness == 0) continue;
        // Contact has kept the cloth's triangles apart, so no point stands farther off them than there is room for.
        const Vec3f normal = weightedSum(row, normals);
        const float height = normal.dot(plain + moves[i] - weightedSum(row, cloth)) - (r < 0 ? 0 : rig.standoffs[r]);
        moves[i] -= nearness * std::max(height - weightedSum(row, rooms), 0.0F) * normal;
        // An obstacle's edge may lie between the cloth's points.
        if (weightedSum(row, support_.obstacleNormals).isZero(0)) continue;
        if (const auto hit =
                flesh.touch().nearestObstacle(pose.contactOrigin + (plain + moves[i]).cast<double>(), 4 * reach))
            moves[i] += std::clamp(-hit->distance, 0.0F, std::max(4 * reach + hit->distance, 0.0F)) * hit->normal;
    }
    return moves;
}

std::vector<Vec3f> SkinSystem::surface(const Model& model, const StepPose& pose, const FleshSystem& flesh) const {
    const Figure& figure = model.body->figure;
    const SkinRig& rig = *model.body->skin;
    const std::vector<Vec3f>& rest = figure.character.surface.points;
    std::vector<Vec3f> points = pose.skinning.skin(figure.blockWeights, rest, pose.shapeDeltas);
    const std::vector<Vec3f> all = moves(model, pose, flesh);
    for (int i = 0; i < rig.freeCount(); ++i) points[rig.points[i]] += all[i];
    for (int r = 0; r < count(rig.riders); ++r) points[rig.riders[r]] += all[rig.points.size() + r];
#pragma omp parallel for
    for (int p = 0; p < count(points); ++p) {
        const auto blend = static_cast<float>(model.settings.skinBlend * model.maps[kBlendMap][p]);
        if (blend == 1) continue;
        const Vec3 linear = skinLinearly(pose.deformJoints, figure.character.weights[p],
                                         (rest[p] + pose.shapeDeltas[p]).cast<double>());
        points[p] = mix(Vec3f((linear - pose.origin).cast<float>()), points[p], blend);
    }
    return points;
}

}  // namespace sinew
