#include <fmt/ranges.h>

#include "tests/bench/benchmarks.hpp"
#include "tests/support/animal_measures.hpp"

namespace sinew {

void measureGaits(Scene scene, std::span<const Path> clips) {
    const Warn quietly = [](const std::string&) {};
    const double start = omp_get_wtime();
    std::shared_ptr<const Model> model = compile(scene, quietly);
    fmt::print("Rigged in {:.2f} s\n\n", omp_get_wtime() - start);
    fmt::print(
        "| Clip | Lowest foot, % of the hips' height | Slip, heights a second | Hind extensors: down, up | Fore "
        "|\n|---|---|---|---|---|\n");
    for (const Path& clip : clips) {
        scene.actor().motion = clip;
        model = compile(scene, quietly, model.get());
        const test::Gait gait = test::measureGait(*model, model->shot().size());
        fmt::print("| {} | {:.1f} | {:.2f} | {:.2f} | {:.2f} |\n", clip.stem().string(), 100 * gait.lowest,
                   gait.medianSlip, fmt::join(gait.extensors[0], ", "), fmt::join(gait.extensors[1], ", "));
    }
}

}  // namespace sinew
