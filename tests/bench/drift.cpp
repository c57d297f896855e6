#include <utility>

#include "engine/runtime/simulator.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/support/poses.hpp"

namespace sinew {

void measureDrift(const Scene& scene) {
    constexpr int kFrames = 10'000;
    constexpr int kPeriod = 48;
    constexpr int kSettled = 3 * kPeriod;
    const auto still = compile(scene, [](const std::string&) {});
    if (!still->body->figure.tetrapod.isComplete())
        throw Error("{}: the loop needs a humanoid.", scene.actor().rig.character.string());
    const LocalPose harsh = test::harshPose(*still->body)->sample({0, 1}, 0);
    const auto loop = test::scripted(*still->body, kFrames / scene.fps + 1, [&](double time, LocalPose& pose) {
        for (int j = 0; j < count(pose); ++j)
            pose[j] = interpolate(Rigid(), harsh[j], 0.5 - 0.5 * std::cos(2 * kPi * time * scene.fps / kPeriod));
    });
    Simulator simulator(compile(scene, still->body, loop));
    std::vector<std::vector<Vec3f>> first(kPeriod);
    float farthest = 0;
    fmt::print("| Frames | Farthest from the third loop, mm |\n|---|---|\n");
    for (int number = 1; number <= kFrames; ++number) {
        const std::vector<Vec3f> skin = simulator.simulate(number).skin;
        if (number <= kSettled) first[number % kPeriod] = skin;
        for (int p = 0; p < count(skin); ++p)
            farthest = std::max(farthest, (skin[p] - first[number % kPeriod][p]).norm());
        if (number % 2000 == 0) fmt::print("| to {} | {:.3f} |\n", number, 1e3 * std::exchange(farthest, 0.0F));
    }
}

}  // namespace sinew
