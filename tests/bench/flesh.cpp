#include <omp.h>

#include "engine/runtime/simulator.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/support/clip_measures.hpp"
#include "tests/support/flesh_cases.hpp"
#include "tests/support/relief_measures.hpp"
#include "tests/support/skin_measures.hpp"

namespace sinew {
namespace {

std::vector<Frame> firstFrames(const std::shared_ptr<const Model>& model, int last) {
    Simulator simulator(model);
    std::vector<Frame> frames;
    for (int number = 1; number <= last; ++number) frames.push_back(simulator.simulate(number));
    return frames;
}

/// Of every `stride`th frame.
void printFolds(const std::string& name, const Body& body, std::span<const Frame> frames, int stride) {
    const double rest = test::volumeOf(body.figure, body.character().surface.points);
    std::array<double, 2> overlaps{};
    std::array<double, 2> volumes{};
    for (int f = 0; f < count(frames); f += stride) {
        Frame frame = frames[f];
        const auto ways = test::threeWays(body.character(), frame);
        for (const int way : {0, 1}) {
            frame.skin = way == 0 ? ways[0] : ways[2];
            if (way == 1 || frames.size() == 1)
                overlaps[way] = std::max(overlaps[way], test::deepestOverlap(body, frame).depth);
            if (const double change = test::volumeOf(body.figure, frame.skin) / rest - 1;
                std::abs(change) > std::abs(volumes[way]))
                volumes[way] = change;
        }
    }
    fmt::print("| {} | {} | {:.1f} | {:+.1f}% | {:+.1f}% | {} |\n", name,
               frames.size() == 1 ? fmt::format("{:.0f}", 1e3 * overlaps[0]) : "", 1e3 * overlaps[1], 1e2 * volumes[0],
               1e2 * volumes[1],
               std::ranges::count_if(frames, [](const Frame& frame) { return !frame.tangledJoints.empty(); }));
}

void printHeldCases(const Scene& scene, const std::shared_ptr<const Body>& body) {
    Scene quick = scene;
    quick.fps = 72;
    quick.actor().set("solver.substeps", "1");
    const test::Wobble wobble =
        test::bellyWobble(*body, firstFrames(compile(quick, body, test::dropped(*body, 0.2)), 180), quick.fps);
    fmt::print("\nThe belly after a drop of 20 cm: {:.0f} mm at {:.1f} Hz, still in {:.2f} s.\n", 1e3 * wobble.peak,
               wobble.frequency, wobble.settling);
    const auto seated = test::withSeat(*compile(scene, body, test::sitting(*body)), 0.03);
    const std::vector<Frame> frames = firstFrames(seated, 48);
    test::Difference trembling;
    for (int f = 40; f < count(frames); ++f) trembling.add(*body, frames[f - 1], frames[f]);
    fmt::print("Seated: {:.1f} mm inside the box, moving {:.2f} mm a frame.\n",
               1e3 * test::depthInside(seated->colliders[0]->rest, frames.back()), 1e3 * trembling.worst);
}

}  // namespace

void measureFlesh(Scene scene, std::span<const Path> clips) {
    const auto ignore = [](const std::string&) {};
    const double start = omp_get_wtime();
    std::shared_ptr<const Model> model = compile(scene, ignore);
    const std::shared_ptr<const Body> body = model->body;
    fmt::print("Set-up: {:.2f} s.\n\n", omp_get_wtime() - start);
    fmt::print(
        "| Case | Overlap, mm: linear | Sinew | Volume: linear | Sinew | Tangled frames "
        "|\n|---|---|---|---|---|---|\n");
    const bool isHumanoid = body->figure.tetrapod.isComplete();
    if (isHumanoid)
        for (const auto& [name, motion] : test::foldedPoses(*body))
            printFolds(name, *body, std::array{firstFrames(compile(scene, body, motion), 12).back()}, 1);
    for (const Path& clip : clips) {
        scene.actor().motion = clip;
        model = compile(scene, ignore, model.get());
        printFolds(clip.stem(), *body, firstFrames(model, model->shot().last), 2);
    }
    if (isHumanoid) printHeldCases(scene, body);
}

void measureConvergence(Scene scene, std::span<const Path> clips) {
    const auto ignore = [](const std::string&) {};
    std::shared_ptr<const Model> model = compile(scene, ignore);
    const auto dense = test::denser(*model->body);
    const auto curved = test::denser(*model->body, true);
    fmt::print(
        "| Clip | Four times the points, mm: RMS, worst | The same, curved | Twice the substeps | Twice the flesh's "
        "steps | 30 fps | "
        "Relief: mm RMS, correlation by distance, by rays |\n");
    fmt::print("|---|---|---|---|---|---|---|\n");
    for (const Path& clip : clips) {
        scene.actor().motion = clip;
        model = compile(scene, ignore, model.get());
        const int last = std::min(model->shot().last, 97);
        const std::vector<Frame> usual = firstFrames(model, last);
        fmt::print("| {} |", clip.stem().string());
        const auto compare = [&](const std::shared_ptr<const Body>& body, const char* key, double value,
                                 int framesInFour) {
            Scene other = scene;
            other.fps *= framesInFour / 4.0;
            other.actor().set(key, fmt::format("{}", value));
            const std::vector<Frame> frames =
                firstFrames(compile(other, body, model->motion), (last - 1) / 4 * framesInFour + 1);
            test::Difference difference;
            for (int f = 0; f < last; f += 4) difference.add(*model->body, usual[f], frames[f * framesInFour / 4]);
            fmt::print(" {:.1f}, {:.0f} |", 1e3 * difference.rms(), 1e3 * difference.worst);
        };
        compare(dense, "solver.substeps", model->substeps(), 4);
        compare(curved, "solver.substeps", model->substeps(), 4);
        compare(model->body, "solver.substeps", 2 * model->substeps(), 4);
        compare(model->body, "solver.flesh_rate", 2 * model->settings.fleshRate, 4);
        compare(model->body, "solver.substeps", model->substeps(), 5);
        Scene smooth = scene;
        smooth.actor().set("surface.subdivision", "1");
        const std::shared_ptr<const Model> subdivided = compile(smooth, model->body, model->motion);
        const std::vector<Frame> fine = firstFrames(subdivided, last);
        Vec3 relief = Vec3::Zero();
        for (int f = 0; f < last; f += 8) {
            const test::Relief own = test::reliefOf(*subdivided, fine[f]);
            relief += Vec3(own.rms, own.correlation, own.rayCorrelation) / ((last + 7) >> 3);
        }
        fmt::print(" {:.1f}, {:.2f}, {:.2f} |\n", 1e3 * relief[0], relief[1], relief[2]);
    }
}

}  // namespace sinew
