#include "app/cli/console.hpp"
#include "app/cli/shot_job.hpp"
#include "app/render/offscreen.hpp"
#include "app/render/renderer.hpp"
#include "engine/io/image_writer.hpp"

namespace sinew {

void runRender(const ShotArguments& shot, const RenderArguments& arguments) {
    if (extensionOf(arguments.pattern) != ".png")
        throw Error("{}: pictures are written as PNG. End the name in .png.", arguments.pattern.string());
    const std::pair<int, int> size = parseSize(arguments.size);
    const Progress progress = consoleProgress("Rendering");
    ShotJob job(shot);
    const Model& model = *job.model;
    const Body& body = *model.body;
    const FrameRange frames = resolveFrames(model, job.frames, job.warn);
    const PathPattern pattern(arguments.pattern);
    pattern.requireRoomFor(frames.size());
    job.outputs.probe(pattern.at(frames.first));

    const Subject subject = arguments.camera == "face" ? Subject::Face : Subject::Body;
    Display display;
    if (arguments.view == "muscles" && body.anatomy.muscles.empty())
        job.warn(body.character().source + ": has no muscles, so its skin is shown.");
    else if (arguments.view == "muscles")
        display.layers = {false, true, true};
    display.layers = job.layers.value_or(display.layers);
    if (arguments.view == "tension") display.look = SkinLook::Tension;
    if (arguments.view == "micro") display.look = SkinLook::Micro;
    if (arguments.view == "micro" && body.shown.metresPerUv == 0)
        job.warn(body.character().source + ": has no UVs, so it shows no microstructure.");
    else if (arguments.view == "micro")
        display.loupe = SkinPatch::usual(body, subject);
    const std::optional<SkinPatch> closeUp =
        job.region ? std::optional(SkinPatch::inRegion(body, *job.region)) : std::nullopt;
    const ShotSpace space(model);
    Orbit orbit = Orbit::framing(body, space, subject, static_cast<double>(size.first) / size.second);
    orbit.yaw += arguments.turn * kDegree;

    const OffscreenContext context;
    Renderer renderer;
    Canvas canvas;
    canvas.resize(size.first, size.second);
    job.finish(simulateShot(
        job.model, frames, !shot.report.empty(), progress, [&](const Frame&, const Frame& frame, const Frame&) {
            if (closeUp)
                renderer.drawCloseUp(model, frame, *closeUp, display.look, canvas);
            else
                renderer.draw(model, space, frame, orbit.camera(body, space, frame), display, canvas);
            const auto image =
                openImage(job.outputs.stage(pattern.at(frame.number)), {size.first, size.second, 3, PixelFormat::Png8});
            image->write(canvas.pixels());
            image->finish();
        }));
}

}  // namespace sinew
