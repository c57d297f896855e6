#include "engine/runtime/relief.hpp"

#include <numeric>
#include "engine/content/species.hpp"
#include "engine/rigging/flesh/underlay.hpp"
#include "engine/rigging/relief_rig.hpp"
#include "engine/rigging/roles/clearance.hpp"
#include "engine/rigging/tissue.hpp"
#include "engine/runtime/fascia_heights.hpp"

namespace sinew {
namespace {

// [adult m]
constexpr float kMaskingFat = 0.025F;  // hides even the broadest form
constexpr float kMostRelief = 0.014F;  // approached smoothly
constexpr float kFullRelief = 1.25F;   // over the anatomy's own, since the fascia has blurred that
constexpr float kCrushedArea = 0.7F;   // of that at rest
constexpr float kHidingFold = 0.7F;    // the share of the skin nearby that is crushed
/// The activation at which a muscle shows half of its shape.
constexpr float kHalfEffort = 0.07F;

float definitionOf(const Model& model) {
    return static_cast<float>(model.settings.skinDefinition * model.body->figure.species->reliefScale);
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
        const float fat = model.tissue->fat[p] / static_cast<float>(species.reliefScale);
        const float open =
            smoothstep(0.001F, 0.008F, flesh.headroom()[p]) * smoothstep(kHidingFold, kHidingFold / 10, push.folds[p]);
        const float hidden = (1 - gains[p]) * kHalfEffort / (gains[p] + kHalfEffort) * (1 - push.tautness[p]) *
                             (1 - static_cast<float>(settings.restDefinition));
        gains[p] = kFullRelief * definitionOf(model) * (1 - hidden) * open * throughFat(fat, kMaskingFat);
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
    std::vector<float> relief = fasciaHeights(model, pose, muscles);
    const std::vector<float> gains = definitionGains(model, flesh);
    const float most = kMostRelief * static_cast<float>(model.body->figure.size) * std::max(definitionOf(model), 1.0F);
    std::vector<float> shares(relief.size());
#pragma omp parallel for
    for (int p = 0; p < count(relief); ++p) {
        shares[p] = weightedSum(rig->onBoundary[p], gains) * rig->hems[p];
        const float height = shares[p] * relief[p];
        relief[p] = height / std::sqrt(1 + height * height / (most * most));
    }
    // What the grooves squeeze out stays under the skin.
    const auto all = [](auto& values) { return Eigen::Map<const Eigen::VectorXf>(values.data(), count(values)); };
    const float mean = all(relief).dot(all(rig->areas)) / (all(shares).dot(all(rig->areas)) + 1e-20F);
#pragma omp simd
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
