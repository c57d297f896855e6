#include "engine/rigging/skin/skin_rig.hpp"
#include "engine/runtime/measures.hpp"
#include "engine/runtime/simulator.hpp"
#include "tests/bench/race.hpp"

namespace sinew {

nlohmann::json raceHuman(const Path& character, const Path& clip) {
    Scene scene;
    scene.actor().rig.character = character;
    scene.actor().motion = clip;
    const std::shared_ptr<const Model> model = compile(scene, [](const std::string&) {});
    const PenetrationGauge gauge(*model->body);
    DepthTally depths;
    // By the clock, a frame; the first frame's pre-roll is left out.
    const auto play = [&](int threads, bool measures) {
        omp_set_num_threads(threads);
        Simulator simulator(model);
        const FrameRange shot = model->shot();
        double seconds = 0;
        for (int number = shot.first; number <= shot.last; ++number) {
            const double start = omp_get_wtime();
            const Frame frame = simulator.simulate(number);
            const std::vector<Strain> strains = model->surface->tension.pointStrains(frame.shown());
            if (number > shot.first) seconds += omp_get_wtime() - start;
            if (measures) gauge.measure(frame, depths);
        }
        return 1e3 * seconds / (shot.size() - 1);
    };
    play(2, true);
    Vec2 best = Vec2::Constant(std::numeric_limits<double>::max());
    for (int run = 0; run < 3; ++run) best = best.cwiseMin(Vec2(play(2, false), play(1, false)));
    return {{"ms", best[0]},
            {"ms_one_thread", best[1]},
            {"accuracy", fmt::format("penetration {:.1f} mm at 99%", 1e3 * depths.percentile(0.99))},
            {"settings", fmt::format("defaults: {} steps a frame, {} muscles, {} points of skin", model->substeps(),
                                     model->muscles.size(), model->body->skin->freeCount())}};
}

}  // namespace sinew
