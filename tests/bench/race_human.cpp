#include "engine/rigging/skin/skin_rig.hpp"
#include "engine/runtime/measures.hpp"
#include "engine/runtime/simulator.hpp"
#include "engine/runtime/wrinkles.hpp"
#include "tests/bench/race.hpp"

namespace sinew {

nlohmann::json raceHuman(const Path& character, const Path& clip) {
    Scene scene;
    scene.actor().rig.character = character;
    scene.actor().motion = clip;
    const std::shared_ptr<const Model> model = compile(scene, [](const std::string&) {});
    scene.actor().set("skin.definition", "0");
    scene.actor().set("wrinkles.strength", "0");
    const std::shared_ptr<const Model> bare = compile(
        scene, [](const std::string&) {}, model.get());
    const PenetrationGauge gauge(*model->body);
    DepthTally depths;
    Simulator gauged(model);  // apart from the timed runs, whose caches the gauge would empty
    for (int number = model->shot().first; number <= model->shot().last; ++number)
        gauge.measure(*model, gauged.simulate(number), depths);
    // By the clock, a frame; the first frame's pre-roll is left out.
    const auto play = [&](const std::shared_ptr<const Model>& played, int threads) {
        omp_set_num_threads(threads);
        Simulator simulator(played);
        const FrameRange shot = model->shot();
        double seconds = 0;
        for (int number = shot.first; number <= shot.last; ++number) {
            const double start = omp_get_wtime();
            const Frame frame = simulator.simulate(number);
            const std::vector<Strain> strains = model->surface->tension.pointStrains(frame.shown());
            const std::vector<FoldPair> folds = wrinkleFolds(*played, frame);
            if (number > shot.first) seconds += omp_get_wtime() - start;
        }
        return 1e3 * seconds / (shot.size() - 1);
    };
    Vec3 best = Vec3::Constant(std::numeric_limits<double>::max());
    for (int run = 0; run < 2; ++run) best = best.cwiseMin(Vec3(play(bare, 2), play(bare, 1), play(model, 2)));
    return {
        {"ms", best[0]},
        {"ms_one_thread", best[1]},
        {"ms_whole", best[2]},
        {"accuracy", fmt::format("penetration {:.1f} mm at 99%", 1e3 * depths.percentile(0.99))},
        {"settings", fmt::format("no relief or wrinkles; {} steps a frame, {} muscles, {} points in the skin's cloth",
                                 model->substeps(), model->muscles.size(), model->body->skin->freeCount())}};
}

}  // namespace sinew
