#include "app/cli/shot_view.hpp"

namespace sinew {

ShotView::ShotView(const Model& model, const ViewArguments& arguments, const std::optional<Layers>& layers,
                   const std::optional<UvRegion>& region, double aspect, const Warn& warn)
    : model_(model), space_(model) {
    const Body& body = *model.body;
    const Subject subject = arguments.camera == "face" ? Subject::Face : Subject::Body;
    if (arguments.view == "muscles" && body.anatomy.muscles.empty())
        warn(body.character().source + ": has no muscles, so its skin is shown.");
    else if (arguments.view == "muscles")
        display_.layers = {false, true, true};
    display_.layers = layers.value_or(display_.layers);
    if (arguments.view == "tension") display_.look = SkinLook::Tension;
    if (arguments.view == "micro") display_.look = SkinLook::Micro;
    if (arguments.view == "height") display_.look = SkinLook::Height;
    if (arguments.micro == "none") display_.micro = MicroShow::None;
    if (arguments.micro == "static") display_.micro = MicroShow::Static;
    if (arguments.micro == "split") display_.micro = MicroShow::Split;
    if (arguments.muscleColour == "activation") display_.muscleColour = MuscleColour::Activation;
    if (arguments.muscleColour == "strain") display_.muscleColour = MuscleColour::Length;
    if (!arguments.light.empty()) display_.light = {arguments.light[0], arguments.light[1]};
    display_.wireframe = arguments.wireframe;
    if (arguments.view == "micro" && model.surface->metresPerUv == 0)
        warn(body.character().source + ": has no UVs, so it shows no microstructure.");
    else if (arguments.view == "micro" && !region)
        display_.loupe = SkinPatch::usual(model, subject);
    closeUp_ = region ? std::optional(SkinPatch::inRegion(*model.surface, *region)) : std::nullopt;
    orbit_ = Orbit::framing(body, space_, subject, aspect);
    orbit_.yaw += arguments.turn * kDegree;
    orbit_.distance /= arguments.zoom;
    renderer_.warn = warn;
    renderer_.load(model);
}

void ShotView::draw(const Frame& frame, const Canvas& canvas) {
    if (closeUp_)
        renderer_.drawCloseUp(model_, frame, *closeUp_, display_, canvas);
    else
        renderer_.draw(model_, space_, frame, orbit_.camera(*model_.body, space_, frame), display_, canvas);
}

}  // namespace sinew
