#include "engine/runtime/fascia_heights.hpp"

#include "engine/content/species.hpp"
#include "engine/rigging/flesh/underlay.hpp"
#include "engine/rigging/relief_rig.hpp"
#include "engine/rigging/tissue.hpp"

namespace sinew {
namespace {

// [adult m]
constexpr float kSharpFat = 0.005F;     // blurs nothing
constexpr float kBlurringFat = 0.021F;  // leaves no narrow form
/// A muscle that is thinner than this takes the shape of the bone that it drapes over, as on the ribs.
constexpr float kDrapingMuscle = 0.01F;
constexpr float kMostDrape = 0.0022F;
/// Between two muscles a septum ties the fascia down to the bone, and draws it this much deeper.
constexpr float kSeptumPull = 0.0045F;

/// The skin is thick over the trunk's flat muscles, whose parts run together, and hides this much of a narrow form.
constexpr float kFlatSoftness = 0.75F;

/// By boundary point: how far bones count, and how far narrow forms are hidden.
std::vector<Vec2f> coversOf(const Model& model) {
    const auto scale = static_cast<float>(model.body->figure.species->reliefScale);
    std::vector<Vec2f> covers;
    for (int p = 0; const int source : model.body->flesh->boundary.sources) {
        const float sharpness = smoothstep(kBlurringFat, kSharpFat, model.tissue->fat[p] / scale) *
                                (1 - kFlatSoftness * model.body->underlay->flatness[p]);
        covers.emplace_back(
            std::min(model.maps[kContactMap][source] * static_cast<float>(model.settings.skinBones), 1.0F),
            1 - sharpness);
        ++p;
    }
    return covers;
}

/// The shape of the skin under which the anatomy is measured.
struct SmoothSkin {
    std::vector<Vec3f> points;
    std::vector<Quatf> rotations;  ///< from the bind pose
};

/// Flat bones and cords of tendon stand against the skin, and lift it along their edges.
void addTents(const Model& model, const StepPose& pose, const MuscleShapes& muscles, const SmoothSkin& skin,
              std::span<const Vec2f> covers, std::span<float> heights) {
    const ReliefRig& rig = *model.surface->relief;
#pragma omp parallel
    {
        for (const auto& onBone : rig.tents) {
            const BoneTent& tent = onBone.second;
            const Rigid back = pose.bones[onBone.first].inverse();
            const Eigen::Isometry3f toBone = (Eigen::Translation3d(back.translation) * back.rotation).cast<float>();
#pragma omp for
            for (const int p : tent.points())
                heights[p] += weightedSum(rig.onBoundary[p], covers)[0] * tent.heightAt(toBone * skin.points[p]);
        }
        for (const CordTent& tent : model.reliefProbe->cords)
            tent.lift(skin.points, rig.smoothNormals, skin.rotations, muscles.sections, heights);
    }
}

std::vector<float> skinHeights(const Model& model, std::span<const Vec2f> covers, AnatomyDistances& distances) {
    const ReliefRig& rig = *model.surface->relief;
    const Fascia& fascia = *rig.fascia;
    const auto size = static_cast<float>(model.body->figure.size);
    std::vector<float>& depths = distances.toMuscle;
    std::vector<float> softness(depths.size());
#pragma omp parallel for
    for (int p = 0; p < count(depths); ++p) {
        const Vec2f cover = weightedSum(rig.onBoundary[p], covers);
        const float pull = kSeptumPull * size * distances.clefts[p];
        const float thickness = distances.toBone[p] - depths[p] - pull;
        float depth = fascia.floorDepth(depths[p]) + pull;
        depth -= cover[0] * std::max(depth - fascia.floorDepth(distances.toBone[p]), 0.0F);
        const float drape = std::clamp(kDrapingMuscle * size - thickness, 0.0F, kMostDrape * rig.size);
        depths[p] = depth - cover[0] * drape;
        softness[p] = cover[1];
    }
    return fascia.relief(depths, softness);
}

/// A hide lies flat on a limb, drops off its edge, and lies flat again on the wall. Depths are from halfway down [m].
float depthOverWall(float depth, float wall) {
    constexpr float kEdge = 0.6F;  // of the wall's depth, where it is steepest
    constexpr float kSpan = 0.55F;
    const float past = (depth / wall - kEdge) / kSpan;
    return wall / 2 * past / std::sqrt(1 + past * past);
}

/// `wall` is the depth of the body's wall [m].
std::vector<float> hideHeights(const Model& model, float wall, std::span<const Vec2f> covers,
                               AnatomyDistances& distances) {
    const ReliefRig& rig = *model.surface->relief;
    const auto size = static_cast<float>(model.body->figure.size);
    std::vector<float>& depths = distances.toMuscle;
#pragma omp parallel for
    for (int p = 0; p < count(depths); ++p) {
        const float bones = weightedSum(rig.onBoundary[p], covers)[0];
        const float muscle = depths[p] + kSeptumPull * size * distances.clefts[p];
        const float thickness = distances.toBone[p] - muscle;
        const float depth = muscle + bones * std::min(thickness, 0.0F);
        const float drape = std::clamp(kDrapingMuscle * size - thickness, 0.0F, kMostDrape * rig.size);
        depths[p] = depthOverWall(depth, wall) - bones * drape * smoothstep(wall, wall / 2, depth);
    }
    rig.fascia->bridge(depths);
    return rig.fascia->hideRelief(depths);
}

}  // namespace

std::vector<float> fasciaHeights(const Model& model, const StepPose& pose, const MuscleShapes& muscles) {
    // The anatomy is measured from the skin as the skeleton alone moves it, since neither has been squashed yet.
    SmoothSkin skin;
    model.surface->relief->bound.skin(pose.skinning, skin.points, skin.rotations);
    AnatomyDistances distances;
    model.reliefProbe->anatomy.measure(skin.points, model.body->underlay->shownShapes(muscles.sections, pose.bones),
                                       distances);
    const Figure& figure = model.body->figure;
    const std::vector<Vec2f> covers = coversOf(model);
    if (const std::optional<double> wall = figure.species->wallDepth)
        return hideHeights(model, static_cast<float>(figure.size * *wall), covers, distances);
    std::vector<float> heights = skinHeights(model, covers, distances);
    addTents(model, pose, muscles, skin, covers, heights);
    return heights;
}

}  // namespace sinew
