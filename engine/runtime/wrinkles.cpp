#include "engine/runtime/wrinkles.hpp"

#include "engine/rigging/wrinkle_rig.hpp"

namespace sinew {
namespace {

bool generatesWrinkles(const Model& model) {
    return model.settings.wrinkleStrength > 0 && model.scene.actor().look.compressed.empty();
}

}  // namespace

std::vector<FoldPair> wrinkleFolds(const Model& model, const Frame& frame) {
    if (!generatesWrinkles(model)) return {};
    std::vector<float> gains = model.maps[kWrinkleMap];
    for (int p = 0; p < count(gains); ++p)
        gains[p] *= static_cast<float>(model.settings.skinBlend) * model.maps[kBlendMap][p];
    return model.wrinkles->folds(frame.skin, gains, model.settings);
}

void layOutWrinkles(const Model& model) {
    if (generatesWrinkles(model)) (void)model.wrinkles->waves();
}

bool carriesWrinkles(const Model& model) { return generatesWrinkles(model) && model.wrinkles->isCarried(); }

void addCarriedWrinkles(const Model& model, Frame& frame) {
    if (!carriesWrinkles(model)) return;
    const std::vector<FoldPair> folds = wrinkleFolds(model, frame);
    if (frame.refined.empty()) frame.refined = frame.skin;
    const std::vector<Vec3f> normals = pointNormals(frame.refined, model.surface->character.surface.triangles);
    const std::vector<WavePair>& waves = model.wrinkles->waves();
    for (int p = 0; p < count(folds); ++p) frame.refined[p] += carriedHeight(waves[p], folds[p]) * normals[p];
}

}  // namespace sinew
