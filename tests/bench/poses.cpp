#include "tests/support/poses.hpp"

#include "engine/runtime/simulator.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/support/clip_measures.hpp"
#include "tests/support/skin_measures.hpp"

namespace sinew {
namespace {

Frame held(const Model& model, const test::MotionPtr& motion) {
    Simulator simulator(compile(model.scene, model.body, motion));
    for (int number = 1; number < 12; ++number) (void)simulator.simulate(number);
    return simulator.simulate(12);
}

}  // namespace

void measurePoses(const Scene& scene) {
    const auto model = compile(scene, [](const std::string&) {});
    const Figure& figure = model->body->figure;
    if (!figure.tetrapod.isComplete()) throw Error("{}: the poses need a humanoid.", figure.character.source);
    const Frame frame = held(*model, test::harshPose(*model->body));
    const auto posed = test::threeWays(figure.character, frame);
    const auto twisted =
        test::threeWays(figure.character, held(*model, test::twistedWrist(*model->body, 120 * kDegree)));
    fmt::print(
        "| Method | Thinnest forearm slice | Volume | At shoulder, elbow, hip, knee | Stretch, 99.9% | Creases there, "
        "mm |\n");
    fmt::print("|---|---|---|---|---|---|\n");
    for (int way = 0; way < 3; ++way) {
        std::string volumes;
        std::string creases;
        for (const auto& [limb, joint] : test::harshJoints(figure.tetrapod)) {
            volumes += fmt::format("{:+.1f}% ", 100 * (test::volumeAround(figure, frame, posed[way], limb, joint) - 1));
            creases += fmt::format("{:.1f} ", 1e3 * test::creaseDepth(figure, posed[way], joint));
        }
        fmt::print(
            "| {} | {:+.1f}% | {:+.2f}% | {}| {:.2f} | {}|\n",
            std::array{"linear skinning", "dual quaternions", "Sinew"}[way],
            100 * (test::thinnestForearm(figure, twisted[way]) - 1),
            100 * (test::volumeOf(figure, posed[way]) / test::volumeOf(figure, figure.character.surface.points) - 1),
            volumes, test::edgeStretch(figure, posed[way], 0.999), creases);
    }
}

}  // namespace sinew
