#include "solvers/garment/drape_solver.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

constexpr int kStripColumns = 5;

/// From its held end along `along`, with `held` rows.
DrapeModel clothStrip(const Vec3f& along, float spacing, int rows, int held, const Fabric& fabric) {
    TriangleMesh mesh;
    for (int p = 0; p < rows * kStripColumns; ++p) {
        const int row = p / kStripColumns;
        mesh.points.emplace_back(
            spacing * (static_cast<float>(row) * along + static_cast<float>(p % kStripColumns) * Vec3f::UnitZ()));
        if (row == 0 || p % kStripColumns == 0) continue;
        const int q = p - kStripColumns;
        mesh.triangles.insert(mesh.triangles.end(), {{q - 1, q, p}, {q - 1, p, p - 1}});
    }
    DrapeModel model;
    model.addCloth(mesh, fabric);
    for (int p = 0; p < held * kStripColumns; ++p) model.particles[p].isHeld = true;
    return model;
}

/// How far the last `tips` particles have sunk under their whole weight, once they are still [m].
double settledSag(DrapeModel model, int tips, int steps = 160) {
    DrapeStage stage;
    for (DrapeParticle& particle : model.particles) {
        particle.lift = 0;
        particle.damping = 20;
        stage.from.push_back(particle.rest);
    }
    stage.to = stage.from;
    stage.turns.assign(stage.from.size(), Quatf::Identity());
    stage.duration = 0.01F;
    const std::shared_ptr<const DrapeSystem> system = makeDrapeSystem(std::move(model));
    DrapeSolver solver;
    solver.reset(*system, stage.from, stage.turns, Vec3f::Zero());
    for (int i = 0; i < 150; ++i) solver.step(*system, stage, steps);
    double sag = 0;
    for (int i = 1; i <= tips; ++i) sag += (stage.from.end()[-i] - solver.positions.end()[-i]).y() / tips;
    return sag;
}

TEST_CASE("a hanging strip of cloth stretches by w L^2 / 2 k") {
    const Fabric fabric{0.4F, 200, 1e-3F, 0};
    CHECK(settledSag(clothStrip(-Vec3f::UnitY(), 0.02F, 16, 1, fabric), kStripColumns, 40) ==
          near(fabric.density * kGravity * 0.3 * 0.3 / (2 * fabric.stretch), 0.05));
}

// The clamp acts midway between the two held rows. These steps are short enough for one sweep to converge.
TEST_CASE("a cantilevered strip of cloth sags by w L^4 / 8 B") {
    // Hinges on split quads do not converge to a plate: this strip is 16% softer than one.
    const Fabric fabric{0.16F, 1500, 40, 2e-3F};
    CHECK(settledSag(clothStrip(Vec3f::UnitX(), 0.01F, 11, 2, fabric), kStripColumns) ==
          near(fabric.density * kGravity * std::pow(0.095, 4) / (8 * fabric.bending), 0.2));
}

TEST_CASE("a cantilevered guide of hair sags by w L^4 / 8 EI") {
    constexpr float kDensity = 0.02F;
    constexpr float kBending = 4e-4F;
    std::vector<Vec3f> points(11);
    for (int i = 0; i < count(points); ++i) points[i] = 0.01F * static_cast<float>(i) * Vec3f::UnitX();
    DrapeModel model;
    model.addRod(points, kDensity, kBending);
    model.particles[0].isHeld = model.particles[1].isHeld = true;
    CHECK(settledSag(model, 1) == near(kDensity * kGravity * std::pow(0.095, 4) / (8 * kBending), 0.1));
}

}  // namespace
}  // namespace sinew::test
