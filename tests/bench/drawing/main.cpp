/// Usage: sinew_bench_drawing CHARACTER CLIP. Prints how long the viewport takes to draw a frame.
#include <omp.h>

#include <ctime>

#include "app/render/offscreen.hpp"
#include "app/render/renderer.hpp"
#include "engine/runtime/simulator.hpp"

namespace sinew {
namespace {

constexpr int kFrames = 9;
constexpr int kWidth = 840;  // the viewport, in the window as it opens [pixels]
constexpr int kHeight = 688;

void benchmarkDrawing(const Scene& scene) {
    const std::shared_ptr<const Model> model = compile(scene, [](const std::string&) {});
    Simulator simulator(model);
    std::vector<Frame> frames(kFrames);
    for (int number = model->shot().first; Frame & frame : frames) frame = simulator.simulate(number++);
    const ShotSpace space(*model);
    const OffscreenContext context;
    Renderer renderer;
    Canvas canvas;
    canvas.resize(kWidth, kHeight);

    const auto printTimes = [&](const std::string& name, Subject subject, const Display& display) {
        const Orbit orbit = Orbit::framing(*model->body, space, subject, static_cast<double>(kWidth) / kHeight);
        std::vector<double> clock, processor;
        for (const Frame& frame : frames) {
            const double started = omp_get_wtime();
            const std::clock_t ticks = std::clock();
            renderer.draw(*model, space, frame, orbit.camera(*model->body, space, frame), display, canvas);
            glFinish();
            clock.push_back(1e3 * (omp_get_wtime() - started));
            processor.push_back(1e3 * static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC);
        }
        std::ranges::sort(clock);
        std::ranges::sort(processor);
        fmt::print("| {} | {:.1f} | {:.1f} |\n", name, clock[kFrames / 2], processor[kFrames / 2]);
    };
    fmt::print("| On {} | Median, ms | Processor time, ms |\n|---|---|---|\n", gpuName());
    for (const bool isDraft : {true, false}) {
        const std::string state = isDraft ? ", playing" : ", paused";
        Display display;
        display.isDraft = isDraft;
        printTimes("the body" + state, Subject::Body, display);
        printTimes("the face" + state, Subject::Face, display);
        display.look = SkinLook::Tension;
        printTimes("tension" + state, Subject::Body, display);
        display.look = SkinLook::Micro;
        display.loupe = SkinPatch::usual(*model, Subject::Face);
        printTimes("microstructure with its loupe" + state, Subject::Face, display);
        display.look = SkinLook::Shaded;
        display.loupe.reset();
        display.layers = {false, true, true};
        printTimes("muscles and bones" + state, Subject::Body, display);
    }
}

}  // namespace
}  // namespace sinew

int main(int argc, char** argv) {
    try {
        if (argc != 3) throw sinew::Error("Usage: sinew_bench_drawing CHARACTER CLIP");
        sinew::Scene scene;
        scene.actor().rig.character = argv[1];
        scene.actor().motion = argv[2];
        sinew::benchmarkDrawing(scene);
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
