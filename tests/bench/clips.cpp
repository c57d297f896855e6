/// Usage: sinew_bench CHARACTER CLIP... [KEY=VALUE]...
/// Simulates each clip, and prints its speed and how well muscles stay out of each other and under the skin.
#include "engine/bake/shot.hpp"
#include "engine/sim/measures.hpp"

namespace sinew {
namespace {

std::string depthCells(const Body& body, const DepthTally& tally, double share) {
    return fmt::format("{:.1f} | {:.1f}{}", 1e3 * tally.percentile(share), 1e3 * tally.worst,
                       tally.worstMuscle < 0
                           ? ""
                           : fmt::format(" ({}, frame {})", body.muscleNames[tally.worstMuscle], tally.worstFrame));
}

void measureClip(const std::shared_ptr<const Model>& model) {
    const Body& body = *model->body;
    const PenetrationGauge gauge(body);
    DepthTally penetration;
    DepthTally showThrough;
    const ShotStatistics statistics = simulateShot(
        model, model->shot(), [](int, int) { return true; },
        [&](const Frame&, const Frame& frame, const Frame&) {
            gauge.measure(frame, penetration);
            measureShowThrough(body, frame, showThrough);
        });
    const double perFrame = 1e3 / std::max(statistics.simulatedFrames, 1);
    fmt::print("| {} | {:.1f} + {:.1f} | {} | {} |\n", model->scene.motion.stem().string(),
               statistics.muscleSeconds * perFrame, statistics.skinSeconds * perFrame,
               depthCells(body, penetration, 0.99), depthCells(body, showThrough, 0.999));
}

void measureClips(const std::vector<std::string>& arguments) {
    if (arguments.size() < 2) throw Error("Usage: sinew_bench CHARACTER CLIP... [KEY=VALUE]...");
    Scene scene;
    scene.rig.character = arguments[0];
    std::vector<Path> clips;
    for (const std::string& argument : std::span(arguments).subspan(1)) {
        if (const std::size_t equals = argument.find('='); equals != std::string::npos)
            scene.set(argument.substr(0, equals), argument.substr(equals + 1));
        else
            clips.emplace_back(argument);
    }
    fmt::print("| Clip | Muscles + skin, ms a frame | Penetration, 99% | Worst | Outside the skin, 99.9% | Worst |\n");
    fmt::print("|---|---|---|---|---|---|\n");
    std::shared_ptr<const Model> model;
    for (const Path& clip : clips) {
        scene.motion = clip;
        model = compile(
            scene, [](const std::string&) {}, model.get());
        measureClip(model);
    }
}

}  // namespace
}  // namespace sinew

int main(int argc, char** argv) {
    try {
        sinew::measureClips({argv + 1, argv + argc});
    } catch (const sinew::Error& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
