#include "solvers/flesh/flesh_solver.hpp"
#include "tests/bench/race.hpp"

namespace sinew {

nlohmann::json raceSlab() {
    constexpr float kCell = 0.01F;  // [m]
    constexpr float kDensity = 1000;
    constexpr float kModulus = 3000;
    constexpr int kFrames = kRaceFps / 2;
    constexpr int kBodySteps = 48;  // in a frame, by default
    constexpr double kSag = kDensity * kGravity * 4 * kCell * kCell / (2 * kModulus);
    const Vec3i sizes(3, 30, 30);
    const auto nodeAt = [&](const Vec3i& at) { return at.x() + sizes.x() * (at.y() + sizes.y() * at.z()); };
    Lattice lattice{.cellSize = kCell, .nodes = {}, .cells = {}, .fills = {}, .samples = {}, .places = {}};
    FleshMaterial material{.nodes = std::vector<FleshNode>(sizes.prod(), {.drag = 12}), .cells = {}};
    material.bulkStiffness = 10 * kModulus;  // a Poisson's ratio of 0.45
    for (int n = 0; n < sizes.prod(); ++n) {
        const Vec3i at(n % sizes.x(), n / sizes.x() % sizes.y(), n / (sizes.x() * sizes.y()));
        lattice.nodes.emplace_back(kCell * at.cast<float>());
        if (at.x() == 0) material.nodes[n].boneStiffness = 1e7F;
        if ((at.array() + 1 == sizes.array()).any()) continue;
        material.cells.push_back({.volume = kCell * kCell * kCell, .shearModulus = kModulus});
        for (int k = 0; int& node : lattice.cells.emplace_back()) {
            node = nodeAt(at + Vec3i(k & 1, k >> 1 & 1, k >> 2));
            material.nodes[node].mass += kDensity * material.cells.back().volume / kCorners;
            ++k;
        }
    }
    const auto model = makeFleshModel(lattice, material);
    const FleshDrive drive{lattice.nodes, std::vector<Vec3f>(sizes.prod(), Vec3f::Zero()),
                           std::vector<Vec3f>(sizes.prod(), -static_cast<float>(kGravity) * Vec3f::UnitY()),
                           std::vector(sizes.prod(), 1.0F)};
    FleshSolver solver;
    const auto sagWith = [&](int steps) {
        const int middle = nodeAt({2, 15, 15});
        solver.reset(*model, drive);
        for (int frame = 0; frame < kFrames; ++frame) solver.step(*model, drive, 1.0F / kRaceFps, steps, nullptr);
        return lattice.nodes[middle].y() - solver.positions()[middle].y();
    };
    const auto timeWith = [&](int steps) { return bestMilliseconds([&] { sagWith(steps); }) / kFrames; };
    int steps = 1;
    while (steps < kBodySteps && std::abs(sagWith(steps) / kSag - 1) > 0.1) ++steps;
    return {{"ms", timeWith(steps)},
            {"accuracy", fmt::format("sag {:.2f} mm", 1e3 * sagWith(steps))},
            {"settings", fmt::format("steps a frame: {}. With a body's {}: {:.2g} ms, sag {:.2f} mm", steps, kBodySteps,
                                     timeWith(kBodySteps), 1e3 * sagWith(kBodySteps))}};
}

}  // namespace sinew
