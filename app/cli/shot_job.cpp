#include "app/cli/shot_job.hpp"

#include <fmt/format.h>

#include "app/cli/console.hpp"
#include "engine/core/text.hpp"
#include "engine/rigging/flesh/flesh_rig.hpp"

namespace sinew {

std::optional<Layers> parseLayers(std::span<const std::string> names) {
    const auto wants = [&](const char* layer) { return std::ranges::find(names, layer) != names.end(); };
    return names.empty() ? std::nullopt : std::optional(Layers{wants("skin"), wants("muscles"), wants("bones")});
}

ShotJob::ShotJob(const ShotArguments& arguments)
    : frames(parseFrames(arguments.frames)),
      region(parseRegion(arguments.mapRegion)),
      warn([this](const std::string& message) { report_.warn(message); }) {
    layers = parseLayers(arguments.layers);
    const Scene scene = arguments.scene.scene();
    report_.stage(arguments.report, outputs);
    model = compile(scene, warn);
    protectInputs(*model, outputs);
}

void ShotJob::finish(const ShotStatistics& statistics) {
    const double perFrame = 1000.0 / std::max(statistics.simulatedFrames, 1);
    const FrameRange range = statistics.frames;
    const DepthTally& depths = statistics.penetration;
    std::map<std::string, std::vector<int>> tangles;
    for (const auto& [joint, numbers] : statistics.tangles)
        tangles[model->body->character().skeleton[joint].name] = numbers;
    // One that is mended within its frame does not show.
    for (const auto& [joint, numbers] : tangles)
        if (std::ranges::adjacent_find(numbers, [](int a, int b) { return b == a + 1; }) != numbers.end())
            warn(
                fmt::format("flesh turned inside out near \"{}\" on frames {}, and was drawn back onto the skeleton. "
                            "Check the clip there for a flipped joint.",
                            joint, excerpt(fmt::to_string(fmt::join(numbers, ", ")))));
    Json morphs = Json::array();
    for (const MorphFit& fit : statistics.morphs)
        if (fit.targets > 0)
            morphs.push_back({{"file", fit.file.string()},
                              {"targets", fit.targets},
                              {"rms_mm", 1e3 * fit.rms},
                              {"worst_mm", 1e3 * fit.worst}});
    report_.write({{"frames", {range.first, range.last}},
                   {"fps", model->scene.fps},
                   {"cuts", statistics.cuts},
                   {"muscles", model->muscles.size()},
                   {"simulated_skin_points", model->body->skin->freeCount() + count(model->body->skin->riders)},
                   {"muscle_ms_per_frame", statistics.muscleSeconds * perFrame},
                   {"flesh_cells", model->body->flesh->lattice.cells.size()},
                   {"flesh_ms_per_frame", statistics.fleshSeconds * perFrame},
                   {"flesh_tangles", tangles},
                   {"skin_ms_per_frame", statistics.skinSeconds * perFrame},
                   {"garment_ms_per_frame", statistics.garmentSeconds * perFrame},
                   {"morph_targets", morphs},
                   {"gpu", gpu},
                   {"linear_solves", statistics.solver.solves},
                   {"gmres_iterations", statistics.solver.gmresIterations},
                   {"worst_residual", statistics.solver.worstResidual},
                   {"penetration_99_percent_mm", 1e3 * depths.percentile(0.99)},
                   {"worst_penetration",
                    {{"mm", 1e3 * depths.worst},
                     {"muscle", depths.worstMuscle < 0 ? "" : model->body->muscleNames[depths.worstMuscle]},
                     {"frame", depths.worstFrame}}}});
    const std::vector<Path> written = outputs.commit();
    removeAbandoned(written, startedAt_);
    printWritten(written);
    for (const MorphFit& fit : statistics.morphs)
        if (fit.targets > 0)
            fmt::print("{}: {} morph targets leave {:.2f} mm RMS, and {:.1f} mm at worst\n", fit.file.string(),
                       fit.targets, 1e3 * fit.rms, 1e3 * fit.worst);
}

}  // namespace sinew
