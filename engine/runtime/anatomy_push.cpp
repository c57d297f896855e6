#include "engine/runtime/anatomy_push.hpp"

#include "engine/rigging/flesh/underlay.hpp"
#include "engine/rigging/tissue.hpp"

namespace sinew {
namespace {

// [adult m]. Beyond the first two, a muscle has left the skin that it was under, as at a deep bend.
constexpr float kMostRise = 0.02F;
constexpr float kMostSink = 0.008F;
constexpr float kHidingFat = 0.03F;  // halves a bulge
constexpr float kLeastCover = 0.003F;
constexpr float kReleaseTime = 0.35F;  // [s]

float softlyLimited(float value, float limit) { return value / std::sqrt(1 + value * value / (limit * limit)); }

}  // namespace

void AnatomyPush::measure(const Model& model, const StepPose& pose, const MuscleShapes& muscles,
                          std::span<const Vec3f> skinned, std::span<const Quatf> rotations) {
    const FleshRig& rig = *model.body->flesh;
    const Underlay& underlay = *model.body->underlay;
    const SceneSettings& settings = model.settings;
    const auto size = static_cast<float>(model.body->figure.size);
    underlay.probe.measure(skinned, underlay.shapes(muscles.sections, pose.bones), distances_);
    const std::vector<Vec3f> areas = rig.boundaryFans.areaNormals(skinned);
    for (std::vector<float>* values : {&efforts, &folds, &tautness, &depths, &firmness}) values->resize(skinned.size());
    bulges.resize(skinned.size());
#pragma omp parallel for
    for (int p = 0; p < count(skinned); ++p) {
        const Vec3f normal = rotations[p] * rig.boundaryNormals[p];
        const float areaRatio = areas[p].dot(normal) / (size * size * rig.facingAreas[p] + 1e-20F);
        const float crushed = folds[p] = smoothstep(0.75F, 0.3F, areaRatio);
        tautness[p] = smoothstep(1.02F, 1.4F, areaRatio);
        const float boneShows =
            std::min(model.maps[kContactMap][rig.boundary.sources[p]] * static_cast<float>(settings.skinBones), 1.0F);
        const auto depthIn = [&](const AnatomyDistances& distances) {
            return distances.toMuscle[p] + boneShows * std::min(distances.toBone[p] - distances.toMuscle[p], 0.0F);
        };
        const float atRest = depthIn(underlay.atRest);
        const float nearer = atRest - depthIn(distances_);
        const float fat = model.tissue->fat[p] / kHidingFat;
        const float shows =
            (1 - crushed) * smoothstep(kAnatomyReach, kAnatomyReach / 2, atRest / size) / (1 + fat * fat);
        const int section = distances_.sections[p];
        const bool isOnBone = distances_.toBone[p] < distances_.toMuscle[p];
        const float effect = isOnBone ? 1 : static_cast<float>(settings.skinMuscles);
        const float rise =
            effect * shows *
            softlyLimited(nearer, size * (nearer > 0 ? kMostRise : mix(kMostSink, kMostRise, tautness[p])));
        const Vec3f sway = section < 0 || isOnBone ? Vec3f::Zero() : muscles.sways[section];
        bulges[p] = rise * normal + effect * shows * (sway - normal * normal.dot(sway));
        efforts[p] = section < 0 ? 0 : muscles.sectionActivations[section];
        depths[p] = std::max(atRest - kLeastCover * size, 0.0F) - rise;
        firmness[p] = shows * static_cast<float>(isOnBone ? boneShows * settings.skinBones : settings.skinContact);
    }
    underlay.blur.apply(bulges, vectors_);
    underlay.blur.apply(efforts, numbers_);
    underlay.wideBlur.apply(folds, numbers_);
    const float kept = pose.arrival * std::exp(-static_cast<float>(model.stepTime()) / kReleaseTime);
    lingeringEfforts.resize(efforts.size(), 0);
    for (int p = 0; p < count(efforts); ++p)
        lingeringEfforts[p] = std::max(efforts[p], mix(efforts[p], lingeringEfforts[p], kept));
}

}  // namespace sinew
