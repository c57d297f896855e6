#include "engine/runtime/fascia_heights.hpp"

#include "engine/content/species.hpp"
#include "engine/rigging/flesh/underlay.hpp"
#include "engine/rigging/relief_rig.hpp"
#include "engine/rigging/tissue.hpp"
#include "solvers/muscle/muscle_material.hpp"

namespace sinew {
namespace {

// [adult m]
constexpr float kBlurringFat = 0.021F;  // leaves no narrow form
/// A muscle that is thinner than this takes the shape of the bone that it drapes over, as on the ribs.
constexpr float kDrapingMuscle = 0.018F;
constexpr float kSkinDrape = 0.005F;
constexpr float kHideDrape = 0.002F;
/// Muscle and fat yield to the fascia's pressure and bone does not, so a bare bone stands higher the nearer it is.
constexpr float kBareRise = 0.005F;
constexpr float kBareReach = 0.016F;
constexpr float kHidingMuscle = 0.006F;  // over a bone, which is then not bare
/// Between two muscles a septum ties the fascia down to the bone, and draws it this much deeper.
constexpr float kSeptumPull = 0.003F;
constexpr float kOpenGroove = 0.014F;  // so deep already that the septum is slack

/// The skin is thick over the trunk's flat muscles, whose parts run together, and hides this much of a narrow form,
/// except on a bone.
constexpr float kFlatSoftness = 0.75F;

/// By boundary point: how far bones count, what the fat leaves of a narrow form, and the share of flat muscle beneath.
std::vector<Vec3f> coversOf(const Model& model) {
    const auto scale = static_cast<float>(model.body->figure.species->reliefScale);
    std::vector<Vec3f> covers;
    for (int p = 0; const int source : model.body->flesh->boundary.sources) {
        covers.emplace_back(
            std::min(model.maps[kContactMap][source] * static_cast<float>(model.settings.skinBones), 1.0F),
            throughFat(model.tissue->fat[p] / scale, kBlurringFat), model.body->underlay->flatness[p]);
        ++p;
    }
    return covers;
}

/// What lies under one point of the skin [m].
struct Strata {
    float pull;       ///< of a septum
    float thickness;  ///< of the muscle over the bone; negative where the bone is the nearer
    float drape;      ///< how fully the bone lifts that muscle, from 0 to 1

    Strata(const AnatomyDistances& distances, int p, float size)
        : pull(kSeptumPull * size * distances.clefts[p] *
               smoothstep(kOpenGroove, kOpenGroove / 3, distances.toMuscle[p] / size)),
          thickness(distances.toBone[p] - distances.toMuscle[p]),
          drape(smoothstep(kDrapingMuscle, kHidingMuscle, (thickness - pull) / size)) {}
};

/// The shape of the skin under which the anatomy is measured.
struct SmoothSkin {
    std::vector<Vec3f> points;
    std::vector<Quatf> rotations;  ///< from the bind pose
};

/// The muscles as the fascia meets them.
std::vector<TubeSection> firmSections(const Model& model, const MuscleShapes& muscles) {
    std::vector<TubeSection> sections = muscles.sections;
    for (int m = 0; const BellyCrown& crown : model.reliefProbe->crowns) {
        crown.raise(static_cast<float>(model.muscles[m].bulge) * firmnessAt(muscles.activations[m]), sections);
        ++m;
    }
    return sections;
}

/// Flat bones and cords of tendon stand against the skin, and lift it along their edges.
void addTents(const Model& model, const StepPose& pose, const MuscleShapes& muscles, const SmoothSkin& skin,
              std::span<const Vec3f> covers, std::span<float> heights) {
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

std::vector<float> skinHeights(const Model& model, std::span<const Vec3f> covers, AnatomyDistances& distances) {
    const ReliefRig& rig = *model.surface->relief;
    const Fascia& fascia = *rig.fascia;
    const auto size = static_cast<float>(model.body->figure.size);
    std::vector<float>& depths = distances.toMuscle;
    std::vector<float> softness(depths.size());
#pragma omp parallel for
    for (int p = 0; p < count(depths); ++p) {
        const Vec3f cover = weightedSum(rig.onBoundary[p], covers);
        const auto [pull, thickness, drape] = Strata(distances, p, size);
        float depth = fascia.floorDepth(depths[p]) + pull;
        depth -= cover[0] * std::max(depth - fascia.floorDepth(distances.toBone[p]), 0.0F);
        const float bare = cover[0] * smoothstep(kHidingMuscle * size, 0.0F, thickness);
        const float crest = smoothstep(kBareReach, kBareReach / 8, distances.toBone[p] / size);
        depths[p] = depth - size * (kSkinDrape * cover[0] * drape + kBareRise * bare * crest);
        softness[p] = 1 - cover[1] * (1 - kFlatSoftness * cover[2] * (1 - bare));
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
std::vector<float> hideHeights(const Model& model, float wall, std::span<const Vec3f> covers,
                               AnatomyDistances& distances) {
    const ReliefRig& rig = *model.surface->relief;
    const auto size = static_cast<float>(model.body->figure.size);
    std::vector<float>& depths = distances.toMuscle;
#pragma omp parallel for
    for (int p = 0; p < count(depths); ++p) {
        const float bones = weightedSum(rig.onBoundary[p], covers)[0];
        const auto [pull, thickness, drape] = Strata(distances, p, size);
        const float depth = depths[p] + pull + bones * std::min(thickness - pull, 0.0F);
        depths[p] =
            depthOverWall(depth, wall) - kHideDrape * rig.size * bones * drape * smoothstep(wall, wall / 2, depth);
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
    model.reliefProbe->anatomy.measure(
        skin.points, model.body->underlay->shownShapes(firmSections(model, muscles), pose.bones), distances);
    const Figure& figure = model.body->figure;
    const std::vector<Vec3f> covers = coversOf(model);
    if (const std::optional<double> wall = figure.species->wallDepth)
        return hideHeights(model, static_cast<float>(figure.size * *wall), covers, distances);
    std::vector<float> heights = skinHeights(model, covers, distances);
    addTents(model, pose, muscles, skin, covers, heights);
    return heights;
}

}  // namespace sinew
