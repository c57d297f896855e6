/// Usage: sinew_bench CHARACTER CLIP... [KEY=VALUE]...
/// Simulates each clip, and prints its speed and how well muscles stay out of each other and under the skin.
#include "engine/bake/shot.hpp"
#include "engine/sim/muscle_meshes.hpp"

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
    DepthTally untucked;
    DepthTally outside;
    const auto measure = [&](const Frame&, const Frame& frame, const Frame&) {
        std::vector<std::vector<Vec3f>> meshes = muscleMeshes(body, frame);
        measureShowThrough(body, frame, meshes, outside);
        for (int m = 0; m < count(meshes); ++m) meshes[m] = body.anatomy.surfacePoints(m, frame.sections);
        measureShowThrough(body, frame, meshes, untucked);
    };
    const ShotStatistics statistics = simulateShot(
        model, model->shot(), true, [](int, int) { return true; }, measure);
    const double perFrame = 1e3 / std::max(statistics.simulatedFrames, 1);
    fmt::print("| {} | {:.1f} + {:.1f} | {} | {} | {:.1f} |\n", model->scene.motion.stem().string(),
               statistics.muscleSeconds * perFrame, statistics.skinSeconds * perFrame,
               depthCells(body, statistics.penetration, 0.99), depthCells(body, untucked, 0.999), 1e3 * outside.worst);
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
    fmt::print(
        "| Clip | Muscles + skin, ms a frame | Penetration, 99% | Worst | Tucked under the skin, 99.9% | Worst | Left "
        "outside |\n");
    fmt::print("|---|---|---|---|---|---|---|\n");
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
