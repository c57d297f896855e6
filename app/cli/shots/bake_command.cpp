#include "app/cli/console.hpp"
#include "app/cli/shots/review.hpp"

namespace sinew {

BakeRequest requestOf(const ShotArguments& shot, const BakeArguments& arguments) {
    BakeRequest request = arguments.request;
    request.layers = parseLayers(shot.layers).value_or(Layers());
    request.frames = parseFrames(shot.frames);
    request.maps.region = parseRegion(shot.mapRegion);
    request.measuresPenetration = !shot.report.empty();
    request.handles = shot.handles;
    request.isOfAllActors = shot.scene.actor.empty();
    return request;
}

void runBake(const ShotArguments& shot, const BakeArguments& arguments) {
    constexpr int kStills = 4;
    const BakeRequest request = requestOf(shot, arguments);
    if (request.caches.empty() && request.maps.isEmpty() && request.savedSkin.empty() && request.activations.empty() &&
        request.faceCurves.empty() && arguments.stills.empty() && shot.report.empty())
        throw Error("bake: there is nothing to write. Give -o, --tension-maps, --micro-maps or --report.");
    const Progress progress = consoleProgress("Baking");
    ShotJob job(shot);
    const FrameRange cut = job.frames.value_or(job.model->shot());
    std::optional<Review> stills;
    if (!arguments.stills.empty())
        stills.emplace(job, RenderArguments{{arguments.stills}, true, "480x480", arguments.view}, cut, std::nullopt,
                       std::nullopt);
    job.finish(bake(job.model, request, job.outputs, progress, job.warn, [&](const Frame& frame) {
        const auto part = [&](int number) { return (number - cut.first + 1) * kStills / cut.size(); };
        if (stills && frame.number >= cut.first && frame.number <= cut.last &&
            part(frame.number) != part(frame.number - 1))
            stills->draw(frame);
    }));
}

}  // namespace sinew
