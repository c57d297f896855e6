#include "solvers/muscle/beam.hpp"
#include "tests/bench/race.hpp"

namespace sinew {

nlohmann::json raceBeams() {
    constexpr int kBeams = 100;
    constexpr int kElements = 16;
    constexpr double kLength = 0.3;
    Beam beam;
    beam.elements.assign(kElements, ellipticalElement(kLength / kElements, 0.02, 0.02, {5e5, 5e5 / 2.9, 1060}));
    for (int i = 0; i <= kElements; ++i) {
        beam.supports.push_back({.target = {{kLength * i / kElements, 0, 0}}, .clamped = i % kElements == 0});
        beam.supports.back().load.translation.y = -kGravity * beam.elements[0].mass.translation;
    }
    BeamSolver solver;
    const auto check = [](const StepReport& report) {
        if (report.outcome != StepReport::Outcome::Converged) throw Error("A beam did not converge.");
    };
    NodeState sagging = NodeState::onTargets(beam.supports, Vec3::Zero(), 1.0 / kRaceFps);
    check(solver.settle(beam, {.correction = 1e-9}, sagging.nodes));

    std::vector states(kBeams / kBatch, sagging);
    double sway = 0;
    const double time = bestMilliseconds([&] {
        sway = 0;
        for (int frame = 1; frame <= kRaceFrames; ++frame) {
            const double base = 0.05 * std::sin(4 * kPi * frame / kRaceFps);
            for (NodeSupport& support : beam.supports) support.target.position.z = base;
            for (NodeState& state : states) check(solver.step(beam, {TimeScheme::Bdf2, 1.0 / kRaceFps}, {}, state));
            if (frame > kRaceFps) sway = std::max(sway, std::abs(states[0].nodes[kElements / 2].position.z[0] - base));
        }
    });
    return {{"ms", time / kRaceFrames},
            {"accuracy", fmt::format("sag {:.2f} mm, sway {:.1f} mm", -1e3 * sagging.nodes[kElements / 2].position.y[0],
                                     1e3 * sway)},
            {"settings", "1 step a frame, BDF2, Newton"}};
}

}  // namespace sinew
