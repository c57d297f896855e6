#include "engine/runtime/relief.hpp"

#include <numeric>
#include "engine/content/species.hpp"
#include "engine/rigging/flesh/underlay.hpp"
#include "engine/rigging/relief_rig.hpp"
#include "engine/rigging/roles/clearance.hpp"
#include "engine/rigging/tissue.hpp"
#include "solvers/skin/bone_distance.hpp"

namespace sinew {
namespace {

// [adult m]
constexpr float kSharpFat = 0.002F;    // blurs nothing
constexpr float kMaskingFat = 0.021F;  // halves the relief
/// A muscle that is thinner than this takes the shape of the bone that it drapes over, as on the ribs.
constexpr float kDrapingMuscle = 0.01F;
constexpr float kMostDrape = 0.004F;
/// Between two muscles a septum ties the fascia down to the bone, and draws it this much deeper.
constexpr float kSeptumPull = 0.006F;
constexpr float kMostRelief = 0.014F;  // approached smoothly, by broad and narrow forms each
constexpr float kFullRelief = 1.25F;   // over the anatomy's own, since the fascia has blurred that
/// Of that, for a crest: the flesh has risen with the muscle already. A limb over a wall gets all.
constexpr float kCrestShare = 0.2F;
constexpr float kCrushedArea = 0.7F;  // of that at rest
constexpr float kHidingFold = 0.3F;   // the share of the skin nearby that is crushed
/// The activation at which a muscle shows half of its shape.
constexpr float kHalfEffort = 0.04F;

float definitionOf(const Model& model) {
    return static_cast<float>(model.settings.skinDefinition * model.body->figure.species->reliefScale);
}

/// The sheets over a shoulder blade hang from it as a tent does, so its border shows and their own grooves do not.
/// Returns how far that lifts anatomy at `depth` [adult m].
float bladeLift(float depth, float toBlade) {
    constexpr float kCover = 0.015F;  // the tent's height over the bone
    constexpr float kSlope = 0.7F;
    constexpr float kRounding = 0.004F;
    const float under = depth + kCover - kSlope * toBlade;
    return (under + std::sqrt(under * under + kRounding * kRounding)) / 2 *
           smoothstep(kAnatomyReach, 0.6F * kAnatomyReach, toBlade);
}

/// A hide lies flat on a limb, drops off its edge, and lies flat again on the wall. Depths are from halfway down [m].
float depthOverWall(float depth, float wall) {
    constexpr float kEdge = 0.6F;  // of the wall's depth, where it is steepest
    constexpr float kSpan = 0.55F;
    const float past = (depth / wall - kEdge) / kSpan;
    return wall / 2 * past / std::sqrt(1 + past * past);
}

/// By boundary point: the share of the fascia's relief that shows.
std::vector<float> definitionGains(const Model& model, const FleshSystem& flesh) {
    const FleshRig& rig = *model.body->flesh;
    const Underlay& underlay = *model.body->underlay;
    const SceneSettings& settings = model.settings;
    const AnatomyPush& push = flesh.push();
    // A groove has two sides, and shows when either fires.
    std::vector<float> gains = underlay.wideBlur.blurred(push.lingeringEfforts);
    const Species& species = *model.body->figure.species;
    // A limb stands out of the wall by its bulk, so it shows whenever the animal works at all.
    const float tone =
        species.wallDepth ? std::reduce(gains.begin(), gains.end()) / static_cast<float>(gains.size()) : 0;
    for (int p = 0; p < count(gains); ++p) {
        gains[p] = std::min(gains[p] + tone, 1.0F);
        const float fat = model.tissue->fat[p] / (kMaskingFat * static_cast<float>(species.reliefScale));
        const float open =
            smoothstep(0.001F, 0.008F, flesh.headroom()[p]) * smoothstep(kHidingFold, kHidingFold / 10, push.folds[p]);
        const float hidden = (1 - gains[p]) * kHalfEffort / (gains[p] + kHalfEffort) * (1 - push.tautness[p]) *
                             (1 - static_cast<float>(settings.restDefinition));
        gains[p] = kFullRelief * definitionOf(model) * (1 - hidden) * open / (1 + fat * fat * fat * fat);
    }
    gains = underlay.blur.blurred(std::move(gains));
    for (int p = 0; p < count(gains); ++p)
        gains[p] *= static_cast<float>(settings.skinBlend) * model.maps[kBlendMap][rig.boundary.sources[p]] *
                    std::pow(rig.onBoundary.freedom[p], 2.0F);
    return gains;
}

}  // namespace

std::vector<float> addRelief(const Model& model, const StepPose& pose, const MuscleShapes& muscles,
                             const FleshSystem& flesh, std::vector<Vec3f>& points) {
    const ReliefRig* rig = model.surface->relief.get();
    if (rig == nullptr || model.settings.skinDefinition == 0 || model.settings.skinBlend == 0) return {};
    // The anatomy is measured from the skin as the skeleton alone moves it, since neither has been squashed yet.
    std::vector<Vec3f> skinned;
    std::vector<Quatf> rotations;
    rig->bound.skin(pose.skinning, skinned, rotations);
    AnatomyDistances distances;
    model.reliefProbe->measure(skinned, model.body->underlay->shownShapes(muscles.sections, pose.bones), distances);
    const FleshRig& fleshRig = *model.body->flesh;
    const auto size = static_cast<float>(model.body->figure.size);
    std::vector<Vec2f> covers;  // by boundary point: how far bones count, and how far fat blurs
    for (int p = 0; const int source : fleshRig.boundary.sources)
        covers.emplace_back(
            std::min(model.maps[kContactMap][source] * static_cast<float>(model.settings.skinBones), 1.0F),
            smoothstep(kSharpFat, kMaskingFat, model.tissue->fat[p++] * size / rig->size));
    const float wall = size * static_cast<float>(model.body->figure.species->wallDepth.value_or(0));
    std::vector<PlacedBone> blades;
    for (const int b : model.body->underlay->blades) blades.push_back({model.body->underlay->bones[b], pose.bones[b]});
    const std::vector<float> toBlade = boneDistances(skinned, blades, kAnatomyReach * size);
    std::vector<float> softness(skinned.size());
    std::vector<float>& depths = distances.toMuscle;
#pragma omp parallel for
    for (int p = 0; p < count(depths); ++p) {
        const Vec2f cover = weightedSum(rig->onBoundary[p], covers);
        softness[p] = cover[1];
        depths[p] += kSeptumPull * size * distances.clefts[p];
        const float over = distances.toBone[p] - depths[p];
        depths[p] -= cover[0] * std::max(-over, 0.0F);
        float drape = cover[0] * std::max(std::clamp(kDrapingMuscle * size - over, 0.0F, kMostDrape * rig->size),
                                          size * bladeLift(depths[p] / size, toBlade[p] / size));
        if (wall > 0) {
            drape *= smoothstep(wall, wall / 2, depths[p]);
            softness[p] = 1;  // a hide shows no narrow form
            depths[p] = depthOverWall(depths[p], wall);
        }
        depths[p] -= drape;
    }
    if (wall > 0) rig->fascia->bridge(depths);
    const std::vector<Fascia::Height> heights = rig->fascia->relief(depths, softness);

    const std::vector<float> gains = definitionGains(model, flesh);
    const float most = kMostRelief * size * std::max(definitionOf(model), 1.0F);
    const auto limited = [&](float height) {
        const float limit = height > 0 && wall == 0 ? kCrestShare * most : most;
        return height / std::sqrt(1 + height * height / (limit * limit));
    };
    std::vector<float> shares(heights.size());
    std::vector<float> relief(heights.size());
#pragma omp parallel for
    for (int p = 0; p < count(relief); ++p) {
        shares[p] = weightedSum(rig->onBoundary[p], gains) * rig->hems[p];
        relief[p] = limited(shares[p] * heights[p].broad) + limited(shares[p] * heights[p].narrow);
    }
    // What the grooves squeeze out stays under the skin.
    const auto all = [](auto& values) { return Eigen::Map<const Eigen::VectorXf>(values.data(), count(values)); };
    const float mean = all(relief).dot(all(rig->areas)) / (all(shares).dot(all(rig->areas)) + 1e-20F);
#pragma omp parallel for simd
    for (int p = 0; p < count(relief); ++p) relief[p] -= mean * shares[p];
    const std::vector<float> carried = rig->split.takeCarried(rig->fine, relief);
    const std::vector<Vec3f> normals = rig->renderedFans.areaNormals(points);
    std::vector<Vec3f> lifts(points.size());
#pragma omp parallel for
    for (int p = 0; p < count(points); ++p) {
        // Where triangles are crushed their normal swings about, and the lift fades with their area.
        const float area = std::max(normals[p].norm(), kCrushedArea * rig->renderedAreas[p]) + 1e-20F;
        lifts[p] = carried[p] / area * normals[p];
        points[p] += lifts[p];
    }
    model.surface->clearance->keep(lifts, points);
    if (!rig->fine.isCut) return {};
    return relief;
}

}  // namespace sinew
