#include <rapidcheck.h>

#include "solvers/flesh/flesh_solver.hpp"
#include "tests/support/box_mesh.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

Lattice latticeIn(const TriangleMesh& mesh, float cellSize) {
    return buildLattice(mesh, std::vector(mesh.points.size(), true), cellSize);
}

TEST_CASE("a crumb that is cut off from the flesh gets no cells, and a larger lump does") {
    const auto hasCells = [](float side) {
        TriangleMesh mesh = boxMesh({Vec3f::Zero(), Vec3f::Constant(0.1F)});
        append(boxMesh({Vec3f(0.2F, 0, 0), Vec3f(0.2F + side, side, side)}), mesh);
        const Lattice lattice = latticeIn(mesh, 0.025F);
        REQUIRE(lattice.places.front().cell >= 0);
        return lattice.places.back().cell >= 0;
    };
    CHECK(!hasCells(0.016F));
    CHECK(hasCells(0.05F));
}

/// Of one material, centred on the origin, with no attachment to its guide.
struct FleshBlock {
    static constexpr float kDensity = 1000;
    static constexpr float kCell = 0.0125F;

    FleshBlock(const Vec3f& cells, float shearModulus, float drag)
        : lattice(latticeIn(boxMesh({-kCell / 2 * cells, kCell / 2 * cells}), kCell)) {
        material.nodes.resize(lattice.nodes.size(), {.drag = drag});
        material.stiffening = 0;
        material.viscosity = 1;
        for (int c = 0; c < count(lattice.cells); ++c) {
            material.cells.push_back(
                {.volume = lattice.fills[c] * kCell * kCell * kCell, .shearModulus = shearModulus});
            for (const int n : lattice.cells[c])
                material.nodes[n].mass += kDensity * material.cells[c].volume / kCorners;
        }
        const std::vector<Vec3f> zeros(lattice.nodes.size(), Vec3f::Zero());
        drive = {lattice.nodes, zeros, zeros, std::vector(zeros.size(), 1.0F)};
    }

    /// Where the node that starts at `place` is after each 2 ms.
    [[nodiscard]] std::vector<Vec3f> track(const Vec3f& place, int samples) {
        const auto node =
            std::ranges::min_element(lattice.nodes, {}, [&](const Vec3f& at) { return (at - place).norm(); }) -
            lattice.nodes.begin();
        const auto model = makeFleshModel(lattice, material);
        solver.reset(*model, drive);
        std::vector<Vec3f> places;
        for (int i = 0; i < samples; ++i) {
            solver.step(*model, drive, 0.002F, 5, nullptr);
            places.emplace_back(solver.positions()[node].head<3>());
        }
        return places;
    }

    Lattice lattice;
    FleshMaterial material;
    FleshDrive drive;
    FleshSolver solver;
};

TEST_CASE("a slab that is pulled along its base sags by rho g H^2 / 2 mu, and rings at sqrt(mu / rho) / 4 H") {
    constexpr float kModulus = 4000;
    constexpr float kPull = 2;  // [m/s^2]
    constexpr float kHeight = 4 * FleshBlock::kCell;
    const auto topOf = [&](float drag, int samples) {
        FleshBlock slab({48, 4, 8}, kModulus, drag);
        for (int n = 0; n < count(slab.lattice.nodes); ++n) {
            slab.drive.load[n] = kPull * Vec3f::UnitX();
            if (slab.lattice.nodes[n].y() < -0.49F * kHeight) slab.material.nodes[n].boneStiffness = 1e7F;
        }
        return slab.track({0, kHeight / 2, 0}, samples);
    };
    CHECK(topOf(120, 120).back().x() == near(FleshBlock::kDensity * kPull * kHeight * kHeight / (2 * kModulus), 0.03));
    const std::vector<Vec3f> ringing = topOf(0, 40);
    const auto farthest = std::ranges::max_element(ringing, {}, [](const Vec3f& place) { return place.x(); });
    const double halfPeriod = 0.002 * static_cast<double>(farthest - ringing.begin() + 1);
    CHECK(1 / (2 * halfPeriod) == near(std::sqrt(kModulus / FleshBlock::kDensity) / (4 * kHeight), 0.06));
}

TEST_CASE("a blow ripples along a thin wall's edge as a Rayleigh wave, at 0.93 sqrt(mu / rho)") {
    constexpr float kModulus = 2000;
    constexpr float kTop = 12 * FleshBlock::kCell;
    constexpr float kBlow = -0.25F;  // [m] along the wall
    // A sudden lasting load is the integral of a blow, so the edge's speed has the shape of a blow's wave. In Lamb's
    // solution that is a crest and then a trough with a long tail, and the wave arrives on the slope between them.
    const auto arrivalAt = [&](float distance) {
        FleshBlock wall({72, 24, 2}, kModulus, 0);
        for (int n = 0; n < count(wall.lattice.nodes); ++n) {
            const Vec2f apart = wall.lattice.nodes[n].head<2>() - Vec2f(kBlow, kTop);
            wall.drive.load[n].y() = -2 * std::exp(-apart.squaredNorm() / (0.025F * 0.025F));
        }
        const std::vector<Vec3f> places = wall.track({kBlow + distance, kTop, 0}, static_cast<int>(distance * 500));
        std::vector<double> sinking;
        for (int i = 1; i < count(places); ++i) sinking.push_back(places[i - 1].y() - places[i].y());
        auto after = std::ranges::max_element(sinking);
        const double middle = (*after + *std::min_element(sinking.begin(), after)) / 2;
        while (after[-1] > middle) --after;
        return 0.002 * (static_cast<double>(after - sinking.begin()) - (*after - middle) / (*after - after[-1]));
    };
    CHECK(0.15 / (arrivalAt(0.3F) - arrivalAt(0.15F)) ==
          near(0.932 * std::sqrt(kModulus / FleshBlock::kDensity), 0.06));
}

TEST_CASE("a squeezed block bears mu (1 / s^2 - s) at a stretch s, and spreads by its root") {
    constexpr float kModulus = 4000;
    for (const float stretch : {0.95F, 0.8F}) {
        FleshBlock block({4, 2, 4}, kModulus, 300);
        const float pressure = kModulus * (1 / (stretch * stretch) - stretch);
        // A node of a face has the mass of half a cell's depth under its share of that face.
        for (int n = 0; n < count(block.lattice.nodes); ++n)
            block.drive.load[n].y() = -std::round(block.lattice.nodes[n].y() / FleshBlock::kCell) * pressure /
                                      (FleshBlock::kDensity * FleshBlock::kCell / 2);
        const Vec3f corner = FleshBlock::kCell * Vec3f(2, 1, 2);
        // Given longer, a free block would tumble out from between loads that keep their direction.
        const Vec3f stretches = block.track(corner, 80).back().cwiseQuotient(corner);
        CHECK(1 - stretches.y() == near(1 - stretch, 0.04));
        CHECK(stretches.x() - 1 == near(1 / std::sqrt(stretch) - 1, 0.04));
    }
}

TEST_CASE("flesh that is thrown inside out is reported, and rights itself within a quarter of a second") {
    FleshBlock block({6, 6, 6}, 4000, 10);
    for (FleshNode& node : block.material.nodes) node.tissueStiffness = 500 * node.mass;
    const auto model = makeFleshModel(block.lattice, block.material);
    block.solver.reset(*model, block.drive);
    Dice dice(3);
    for (Vec3f& load : block.drive.load) load = 3e4F * dice.vector().cast<float>();
    block.solver.step(*model, block.drive, 0.004F, 5, nullptr);
    std::ranges::fill(block.drive.load, Vec3f::Zero());
    block.solver.step(*model, block.drive, 1 / 72.0F, 16, nullptr);
    CHECK(!block.solver.tangledCells().empty());
    for (int step = 0; step < 17; ++step) block.solver.step(*model, block.drive, 1 / 72.0F, 16, nullptr);
    CHECK(block.solver.tangledCells().empty());
    for (int c = 0; c < count(block.lattice.cells); ++c) REQUIRE(block.solver.soundness(c) > 0.2);
}

TEST_CASE("a lattice holds the volume of two boxes, keeps them apart within one cell, and carries a linear field") {
    CHECK(rc::check([](unsigned seed) {
        Dice dice(seed);
        const Vec3f sizes = (0.09 + 0.03 * dice.vector().array()).cast<float>();
        const Vec3f beside = (sizes.x() + 0.006F) * Vec3f::UnitX();
        TriangleMesh mesh = boxMesh({Vec3f::Zero(), sizes});
        append(boxMesh({beside, beside + sizes}), mesh);
        const Lattice lattice = latticeIn(mesh, 0.025F);
        double volume = 0;
        std::vector<int> sides(lattice.nodes.size(), 0);
        for (const FleshSample& sample : lattice.samples) {
            volume += sample.volume;
            for (const int n : lattice.cells[sample.place.cell])
                sides[n] |= lattice.positionOf(sample.place).x() < sizes.x() ? 1 : 2;
        }
        RC_ASSERT(std::abs(volume / (2 * sizes.prod()) - 1) < 0.16);  // half a voxel on each face
        RC_ASSERT(std::ranges::count(sides, 3) == 0);
        const Weights weights = embed(lattice, lattice.places);
        for (int p = 0; p < count(mesh.points); ++p)
            RC_ASSERT((weightedSum(weights[p], lattice.nodes) - mesh.points[p]).norm() < 1e-5);
    }));
}

}  // namespace
}  // namespace sinew::test
