#include "engine/output/bake/muscle_meshes.hpp"
#include "engine/output/bake/shot.hpp"
#include "engine/runtime/shown_muscles.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/support/show_through.hpp"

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
    DepthTally unpressed;
    DepthTally outside;
    std::vector<double> volumeErrors;
    const auto measure = [&](const Frame&, const Frame& frame, const Frame&) {
        std::vector<std::vector<Vec3f>> meshes = muscleMeshes(*model, frame);
        test::measureShowThrough(*model, frame, meshes, outside);
        const std::vector<TubeSection> sections = shownSections(*model, frame);
        for (int m = 0; m < count(meshes); ++m) {
            meshes[m] = body.anatomy.surfacePoints(m, sections);
            const auto& [rest, triangles] = body.anatomy.surfaces[m].rest;
            volumeErrors.push_back(
                std::abs(enclosedVolume(meshes[m], triangles) / enclosedVolume(rest, triangles) - 1));
        }
        test::measureShowThrough(*model, frame, meshes, unpressed);
    };
    const ShotStatistics statistics = simulateShot(
        model, model->shot(), true, [](int, int) { return true; }, measure);
    std::ranges::sort(volumeErrors);
    const double perFrame = 1e3 / std::max(statistics.simulatedFrames, 1);
    fmt::print("| {} | {:.1f} + {:.1f} + {:.1f} | {} | {} | {:.1f}%, {:.0f}% | {:.1f} |\n",
               model->scene.actor().motion.stem().string(), statistics.muscleSeconds * perFrame,
               statistics.fleshSeconds * perFrame, statistics.skinSeconds * perFrame,
               depthCells(body, statistics.penetration, 0.99), depthCells(body, unpressed, 0.999),
               1e2 * volumeErrors[volumeErrors.size() * 99 / 100], 1e2 * volumeErrors.back(), 1e3 * outside.worst);
}

}  // namespace

void measureClips(Scene scene, std::span<const Path> clips) {
    fmt::print(
        "| Clip | Muscles + flesh + skin, ms a frame | Penetration, 99% | Worst | Pressed under the skin, 99.9% | "
        "Worst "
        "| Change of volume before that: 99%, worst | Left outside |\n");
    fmt::print("|---|---|---|---|---|---|---|---|\n");
    std::shared_ptr<const Model> model;
    for (const Path& clip : clips) {
        scene.actor().motion = clip;
        model = compile(
            scene, [](const std::string&) {}, model.get());
        measureClip(model);
    }
}

}  // namespace sinew
