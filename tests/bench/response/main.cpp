/// Usage: sinew_bench_response CHARACTER CLIP. Prints how long the window waits for a frame, without drawing it.
#include <omp.h>

#include "app/ui/workbench.hpp"

namespace sinew {
namespace {

constexpr int kRuns = 7;

/// Turns the window's loop until `isDone`.
template <class IsDone>
void runUntil(Workbench& bench, const IsDone& isDone) {
    for (bench.update(omp_get_wtime()); !isDone(); bench.update(omp_get_wtime())) {
        if (bench.notice && bench.notice->kind == Notice::Kind::Failure) throw Error("{}", bench.notice->text);
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

/// Until the picture is a frame that was simulated with every edit.
void awaitPicture(Workbench& bench) {
    runUntil(bench, [&] {
        const Playback::Cached cached = bench.playback().at(bench.playhead());
        return bench.model().scene == bench.document.scene() && cached.frame && !cached.stale &&
               cached.frame == bench.picture().frame;
    });
}

void printWaits(const char* name, const std::function<void(int run)>& wait) {
    std::array<double, kRuns> times{};
    for (int run = 0; run < kRuns; ++run) {
        const double started = omp_get_wtime();
        wait(run);
        times[run] = 1e3 * (omp_get_wtime() - started);
    }
    std::ranges::sort(times);
    fmt::print("| {} | {:.0f} | {:.0f} |\n", name, times[kRuns / 2], times.back());
}

void benchmarkResponse(const Scene& scene) {
    fmt::print("| Wait for the frame | Median, ms | Worst, ms |\n|---|---|---|\n");
    printWaits("open the character and the clip", [&](int /*run*/) {
        Workbench fresh(scene, "");
        awaitPicture(fresh);
    });

    Workbench bench(scene, "");
    const auto printEdits = [&](const char* name, const std::function<void(Scene&, double)>& change) {
        printWaits(name, [&](int run) {
            bench.edit([&](Scene& edited) { change(edited, (run + 1.0) / kRuns + (bench.playing ? 1 : 0)); });
            awaitPicture(bench);
        });
    };
    const auto slider = [](const char* key) {
        return [key](Scene& edited, double value) { edited.actor().set(key, fmt::format("{}", value)); };
    };
    const FrameRange shot = bench.model().shot();
    runUntil(bench, [&] { return bench.playhead() >= shot.first + shot.size() / 8; });
    printEdits("a muscle's slider, playing", slider("muscles.*.bulge"));
    printEdits("a skin slider, playing", slider("skin.definition"));
    bench.playing = false;
    awaitPicture(bench);
    printEdits("a muscle's slider, paused", slider("muscles.*.bulge"));
    printEdits("a skin slider, paused", slider("skin.definition"));
    printEdits("reshape a muscle", [&](Scene& edited, double value) {
        edited.actor().rig.muscleEdits = {{bench.body().muscleNames.front()}};
        edited.actor().rig.muscleEdits[0].moves[kMuscleHandles / 2][0] = 1e-3 * value;
    });
    printWaits("jump to a frame that is not cached", [&](int run) {
        bench.seek(shot.last - run * shot.size() / (kRuns + 3));
        awaitPicture(bench);
    });
}

}  // namespace
}  // namespace sinew

int main(int argc, char** argv) {
    try {
        if (argc != 3) throw sinew::Error("Usage: sinew_bench_response CHARACTER CLIP");
        sinew::Scene scene;
        scene.actor().rig.character = argv[1];
        scene.actor().motion = argv[2];
        sinew::benchmarkResponse(scene);
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
