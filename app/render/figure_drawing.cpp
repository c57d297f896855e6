#include "app/render/figure_drawing.hpp"

#include "app/render/overlays.hpp"
#include "engine/rigging/garments/wardrobe.hpp"

namespace sinew {

FigureDrawing::FigureDrawing(const Model& model)
    : surface(model.surface), skin(*surface), bones(model.body->anatomy), strands(model.body->wardrobe->groom) {}

void FigureDrawing::load(const Model& model, bool forgives, const Warn& tell) {
    if (body != model.body) muscles.emplace(model.body->anatomy);
    body = model.body;
    const std::pair<LookSettings, LookFiles> wanted(model.settings, model.scene.actor().look);
    if (textures && wanted == look_) return;
    look_ = wanted;
    const auto read = [&](const LookFiles& files) {
        textures = std::make_unique<SkinTextures>(surface->character, skin.batches(), look_.first, files,
                                                  textures.get(), tell);
    };
    try {
        read(look_.second);
    } catch (const Error& error) {
        if (!forgives) throw;
        tell(error.what());
        read({});
    }
}

void FigureDrawing::pose(const Model& model, const Frame& frame, const Display& display) {
    shown = display;
    Layers& layers = shown.layers;
    layers.muscles = layers.muscles && !model.body->anatomy.muscles.empty();
    layers.bones = layers.bones && !model.body->anatomy.bones.empty();
    if (display.overlay != SkinOverlay::None && !display.paint && layers == Layers())
        shown.paint = std::make_shared<const std::vector<Vec4f>>(overlayColours(model, frame, display.overlay));
    skin.hide(*surface, display.hiddenMeshes);
    const std::shared_ptr<const Model> keyed = lookAt(model, frame.number);
    if (textures) textures->setKeyed(keyed->settings);
    if (layers.skin || display.loupe) skin.pose(*keyed, frame, shown.paint.get());
    if (layers.muscles) muscles->pose(model, frame, display);
    if (layers.bones) bones.pose(model, frame);
    strands.pose(frame.strands);
}

Frame seenFrom(Frame frame, const Vec3& origin) {
    const Vec3 shift = frame.origin - origin;
    frame.origin = origin;
    for (std::vector<Vec3f>* points : {&frame.skin, &frame.refined, &frame.strands})
        for (Vec3f& point : *points) point += shift.cast<float>();
    for (TubeSection& section : frame.sections) section.centre += shift.cast<float>();
    for (std::vector<Rigid>* parts : {&frame.bones, &frame.joints})
        for (Rigid& part : *parts) part.translation += shift;
    return frame;
}

}  // namespace sinew
