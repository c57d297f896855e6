#include "app/cli/shot_view.hpp"

#include "engine/core/text.hpp"

namespace sinew {
namespace {

/// Mounts the camera on a joint, or on the joint that carries the skin nearest to a point.
void aimOrbit(const Figure& figure, const std::string& aim, Orbit& orbit) {
    constexpr double kAimedDistance = 0.8;  // [adult m]
    const Character& character = figure.character;
    std::vector<std::string> names;
    for (const Joint& joint : character.skeleton) names.push_back(joint.name);
    std::vector<double> numbers;
    const std::vector<std::string_view> words = split(aim, ", ");
    for (const std::string_view word : words)
        if (const std::optional<double> number = parseNumber(word); number && std::abs(*number) < 1e9)
            numbers.push_back(*number);
    if (const auto named = std::ranges::find(names, aim); named != names.end()) {
        orbit.joint = static_cast<int>(named - names.begin());
        orbit.focus = figure.jointPosition(orbit.joint);
    } else if (numbers.size() == 3 && words.size() == 3) {
        orbit.focus = character.space.fromFile(Vec3(numbers.data()));
        const auto weights =
            character.weights[figure.skin.mesh().triangles[figure.skin.nearest(orbit.focus.cast<float>()).triangle][0]];
        orbit.joint = weights.empty() ? -1 : weights[0].joint;
    } else {
        throw Error("--aim: {} has no joint named \"{}\".{} Give a joint that `sinew info` lists, or X,Y,Z.",
                    character.source, excerpt(aim), didYouMean(aim, names));
    }
    if (orbit.subject == Subject::Body)
        orbit = {Subject::Face, Vec3::Zero(), 24 * kDegree, orbit.pitch, kAimedDistance * figure.size,
                 orbit.joint,   orbit.focus};
}

}  // namespace

ShotView::ShotView(const Model& model, const ViewArguments& arguments, const std::optional<Layers>& layers,
                   const std::optional<UvRegion>& region, double aspect, const Warn& warn)
    : model_(model),
      space_(model),
      usesShotCamera_(model.camera && arguments.leavesCameraAlone()),
      others_(model.others.begin(), model.others.end()) {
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
    if (arguments.view == "distance") display_.overlay = SkinOverlay::Distance;
    if (arguments.view == "contact") display_.overlay = SkinOverlay::Contact;
    if (arguments.micro == "none") display_.micro = MicroShow::None;
    if (arguments.micro == "static") display_.micro = MicroShow::Static;
    if (arguments.micro == "split") display_.micro = MicroShow::Split;
    if (arguments.muscleColour == "activation") display_.muscleColour = MuscleColour::Activation;
    if (arguments.muscleColour == "strain") display_.muscleColour = MuscleColour::Length;
    if (!arguments.light.empty()) display_.light = {arguments.light[0], arguments.light[1]};
    display_.wireframe = arguments.wireframe;
    display_.clay = arguments.clay;
    if (arguments.view == "micro" && model.surface->metresPerUv == 0)
        warn(body.character().source + ": has no UVs, so it shows no microstructure.");
    else if (arguments.view == "micro" && !region)
        display_.loupe = SkinPatch::usual(model, subject);
    closeUp_ = region ? std::optional(SkinPatch::inRegion(*model.surface, *region)) : std::nullopt;
    orbit_ = Orbit::framing(body, space_, subject, aspect);
    if (!arguments.aim.empty()) aimOrbit(body.figure, arguments.aim, orbit_);
    orbit_.yaw += arguments.turn * kDegree;
    orbit_.distance /= arguments.zoom;
    renderer_.warn = warn;
    renderer_.load(model);
}

void ShotView::draw(const Frame& frame, const Canvas& canvas) {
    if (closeUp_) return renderer_.drawCloseUp(model_, frame, *closeUp_, display_, canvas);
    std::vector<ShownFrame> others;
    others.reserve(others_.size());
    for (int a = 0; a < count(others_); ++a)
        others.push_back({model_.others[a], std::make_shared<const Frame>(others_[a].at(frame.number))});
    const double aspect = static_cast<double>(canvas.width()) / canvas.height();
    renderer_.draw(
        model_, space_, frame,
        usesShotCamera_ ? shotCameraAt(model_, space_, frame, aspect) : orbit_.camera(*model_.body, space_, frame),
        display_, canvas, others);
}

}  // namespace sinew
