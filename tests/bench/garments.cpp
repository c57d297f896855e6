#include "engine/animation/motion_reader.hpp"
#include "engine/rigging/build_body.hpp"
#include "engine/runtime/simulator.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/support/garment_measures.hpp"

namespace sinew {

void measureGarments(const Scene& scene, std::span<const Path> clips) {
    const Warn silent = [](const std::string&) {};
    std::shared_ptr<const Body> body = buildBody(scene.actor().rig, scene.actor().settings(), silent);
    if (body->wardrobe->isEmpty())
        body = std::make_shared<const Body>(Figure(test::withSkirt(body->character())), body->anatomy);
    fmt::print("{} points of cloth, {} guides\n\n", body->wardrobe->cloth.sources.size(),
               body->wardrobe->hair.guides.size());
    fmt::print(
        "| Clip | ms a frame | Inside, mean | worst frame | Edges: median | 95% | 99% | Last move "
        "|\n|---|---|---|---|---|---|---|---|\n");
    for (const Path& clip : clips) {
        const auto model = compile(scene, body, readMotion(clip, silent)(*body, scene));
        test::GarmentTally tally(*body, model->maps[kHoldMap]);
        Simulator simulator(model);
        Frame frame = simulator.simulate(1);
        double seconds = 0;
        float moved = 0;
        const int last = model->shot().last;
        for (int number = 2; number <= last + 48; ++number) {
            const Frame before = std::exchange(frame, simulator.simulate(number));
            if (number <= last) tally.add(frame);
            if (number <= last && !frame.startsSegment) seconds += frame.garmentSeconds;
            moved = 0;
            for (const int p : tally.points()) moved = std::max(moved, (frame.skin[p] - before.skin[p]).norm());
        }
        fmt::print("| {} | {:.1f} | {:.2f}% | {:.2f}% | {:.1f}% | {:.1f}% | {:.1f}% | {:.2f} mm |\n",
                   clip.stem().string(), 1e3 * seconds / (last - 1), 100 * tally.meanBuried(), 100 * tally.mostBuried(),
                   100 * tally.strain(0.5), 100 * tally.strain(0.95), 100 * tally.strain(0.99), 1e3 * moved);
    }
}

}  // namespace sinew
