#include "engine/runtime/simulator.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/support/clip_measures.hpp"

namespace sinew {

void measureFaults(Scene scene, std::span<const Path> clips) {
    fmt::print(
        "| Clip | Worst pop, mm: dual quaternions | Sinew | Flipped triangles in all: linear | dual quaternions | "
        "Sinew |\n");
    fmt::print("|---|---|---|---|---|---|\n");
    // Every step is a frame: what is smooth then shrinks with the square of the step, and a pop stays.
    scene.fps *= scene.actor().settings().substeps;
    scene.actor().set("solver.substeps", "1");
    std::shared_ptr<const Model> model;
    for (const Path& clip : clips) {
        scene.actor().motion = clip;
        model = compile(
            scene, [](const std::string&) {}, model.get());
        const Character& character = model->body->character();
        std::vector faults(3, test::MotionFaults(model->body->figure));
        Simulator simulator(model);
        for (int number = model->shot().first; number <= model->shot().last; ++number) {
            const Frame frame = simulator.simulate(number);
            const auto ways = test::threeWays(character, frame);
            for (int way = 0; way < 3; ++way) faults[way].add(frame, ways[0], ways[way]);
        }
        const test::MotionFaults& own = faults[2];
        const auto place = [&](int point, int frame) {
            return fmt::format("{}, {:.2f} s", character.skeleton[character.weights[point][0].joint].name,
                               model->timeOf(frame));
        };
        fmt::print("| {} | {:.1f} | {:.1f} ({}) | {} | {} | {}{} |\n", clip.stem().string(), 1e3 * faults[1].worstPop,
                   1e3 * own.worstPop, place(own.popPoint, own.popFrame), faults[0].flips, faults[1].flips, own.flips,
                   own.flips > 0 ? fmt::format(" ({} at {})", own.mostFlips, place(own.flipPoint, own.flipFrame)) : "");
    }
}

}  // namespace sinew
