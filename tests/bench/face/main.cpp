/// Usage: sinew_bench_face DATA_FOLDER. Prints what a frame of the ICT head costs without drawing.
#include <omp.h>

#include "engine/animation/face/face.hpp"
#include "engine/runtime/simulator.hpp"

namespace sinew {
namespace {

template <class Action>
double millisecondsOf(const Action& action) {
    const double started = omp_get_wtime();
    action();
    return 1e3 * (omp_get_wtime() - started);
}

void timeFaceFrames(const char* name, const Scene& scene) {
    constexpr int kFrames = 600;
    Simulator simulator(compile(scene, [](const std::string&) {}));
    (void)simulator.simulate(1);
    std::vector<double> times;
    for (int frame = 2; frame < 2 + kFrames; ++frame)
        times.push_back(millisecondsOf([&] { (void)simulator.simulate(frame); }));
    std::ranges::sort(times);
    fmt::print("| {} | {:.2f} | {:.2f} |\n", name, times[kFrames / 2], times[kFrames * 99 / 100]);
}

void benchmarkFace(const Path& data) {
    Scene still;
    still.actor().rig.character = data / "head/ict_head.glb";
    Scene speaking = still;
    speaking.actor().face.expressions["fear"] = 1;
    speaking.actor().face.units["61"] = 0.5;
    speaking.actor().face.clips = {{FaceClip::Action::StartSpeaking}};
    Scene captured = still;
    captured.actor().face.track = data / "face/livelinkface_rom_30s.csv";
    Scene shapeless = speaking;
    shapeless.actor().set("face.shapes", "off");

    fmt::print("| Face, on {} threads | Median, ms | 99th percentile, ms |\n|---|---|---|\n", omp_get_max_threads());
    timeFaceFrames("still", still);
    timeFaceFrames("speech, an expression and gaze", speaking);
    timeFaceFrames("Live Link Face take", captured);
    timeFaceFrames("speech through the lip curve", shapeless);

    const Warn quiet = [](const std::string&) {};
    std::shared_ptr<const Model> model = compile(still, quiet);
    fmt::print("\nFinding the lips and their siblings: {:.0f} ms\n",
               millisecondsOf([&] { (void)model->face->lips(); }));
    model = compile(shapeless, quiet, model.get());
    shapeless.actor().face.zones.assign(500, {{0.04, -0.02, 0.09}, 0.015, 0.1});
    fmt::print("Compiling an edit with 500 zones: {:.1f} ms\n",
               millisecondsOf([&] { model = compile(shapeless, quiet, model.get()); }));
}

}  // namespace
}  // namespace sinew

int main(int argc, char** argv) {
    if (argc != 2) {
        fmt::print(stderr, "Usage: sinew_bench_face DATA_FOLDER\n");
        return 1;
    }
    sinew::benchmarkFace(argv[1]);
}
