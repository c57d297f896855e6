#include <omp.h>

#include "solvers/garment/drape_finish.hpp"
#include "solvers/garment/draper.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

constexpr int kStripColumns = 5;
constexpr float kDrapeFrame = 1.0F / 24;
constexpr Fabric kTestCotton{0.16F, 100, 20, 3.5e-5F};

/// `placeOf(row, column)` gives its points. With `isTube` its last column joins its first.
template <class PlaceOf>
TriangleMesh wovenMesh(int rows, int columns, bool isTube, const PlaceOf& placeOf) {
    TriangleMesh mesh;
    for (int p = 0; p < rows * columns; ++p) {
        mesh.points.push_back(
            placeOf(static_cast<float>(p / columns), static_cast<float>(p % columns)));  // NOLINT(*-integer-division)
        if (p < columns || (p % columns == 0 && !isTube)) continue;
        const int before = p % columns == 0 ? p + columns - 1 : p - 1;
        mesh.triangles.insert(mesh.triangles.end(),
                              {{before - columns, p - columns, p}, {before - columns, p, before}});
    }
    return mesh;
}

/// From its held end along `along`, with `held` rows.
DrapeModel clothStrip(const Vec3f& along, float spacing, int rows, int held, const Fabric& fabric) {
    DrapeModel model;
    model.addCloth(
        wovenMesh(rows, kStripColumns, false,
                  [&](float row, float column) -> Vec3f { return spacing * (row * along + column * Vec3f::UnitZ()); }),
        fabric);
    for (int p = 0; p < held * kStripColumns; ++p) model.particles[p].isHeld = true;
    return model;
}

/// Along X, and 0.3 m long, with its points 10 mm apart.
TriangleMesh railOf(float radius, const Vec3f& centre = Vec3f::Zero()) {
    const int sides = static_cast<int>(2 * kPi * radius / 0.01);
    return wovenMesh(31, sides, true, [&](float row, float column) -> Vec3f {
        const float angle = 2 * static_cast<float>(kPi) * column / static_cast<float>(sides);
        return centre + Vec3f(0.01F * row - 0.15F, radius * std::cos(angle), radius * std::sin(angle));
    });
}

/// Level at `height`, facing up, and 0.1 m along X by 0.3 m.
TriangleMesh towelAt(float height) {
    return wovenMesh(7, 21, false, [&](float row, float column) {
        return Vec3f(0.015F * row - 0.045F, height, 0.015F * column - 0.15F);
    });
}

/// A model under its whole weight, on a body that the test may move.
struct DrapeRig {
    explicit DrapeRig(DrapeModel model, const TriangleMesh& bodyMesh = {}, std::span<const float> brushing = {})
        : system(weighed(std::move(model))) {
        if (!bodyMesh.points.empty())
            body = std::make_unique<ContactBody>(bodyMesh, 0.014F, std::vector<float>(), brushing);
        wearer.body = bodyMesh.points;
        for (const DrapeParticle& particle : system.model.particles) wearer.goals.push_back(particle.rest);
        wearer.turns.assign(wearer.goals.size(), Quatf::Identity());
        draper.reset(system, body.get(), wearer, Vec3f::Zero());
    }

    static DrapeModel weighed(DrapeModel model) {
        for (DrapeParticle& particle : model.particles) {
            particle.lift = 0;
            particle.damping = 10;
            particle.thickness = 0.003F;
            particle.friction = 0.3F;
        }
        return model;
    }

    /// Returns the farthest move of the last frame [m].
    float play(int frames) {
        std::vector<Vec3f> before;
        for (int frame = 0; frame < frames; ++frame) {
            before = draper.positions;
            draper.step(system, body.get(), wearer, kDrapeFrame);
        }
        float farthest = 0;
        for (int p = 0; p < count(before); ++p) farthest = std::max(farthest, (draper.positions[p] - before[p]).norm());
        return farthest;
    }

    /// How far the last `tips` particles have sunk, once they are still [m].
    double settledSag(int tips) {
        play(48);
        double sag = 0;
        for (int i = 1; i <= tips; ++i) sag += (wearer.goals.end()[-i] - draper.positions.end()[-i]).y() / tips;
        return sag;
    }

    DrapeSystem system;
    std::unique_ptr<ContactBody> body;
    DrapeWearer wearer;
    Draper draper;
};

TEST_CASE("a hanging strip of cloth stretches by w L^2 / 2 k") {
    // A link is no stiffer than its mass over the square of the step, so the stiffer strip takes shorter ones.
    for (const auto& [stretch, rate] : {std::pair(40.0F, 576.0F), std::pair(200.0F, 1728.0F)}) {
        const Fabric fabric{0.4F, stretch, 1e-3F, 0};
        DrapeModel model = clothStrip(-Vec3f::UnitY(), 0.025F, 11, 1, fabric);
        model.stepRate = rate;
        CHECK(DrapeRig(model).settledSag(kStripColumns) ==
              near(fabric.density * kGravity * 0.25 * 0.25 / (2 * fabric.stretch), 0.05));
    }
}

// The clamp acts midway between the two held rows.
TEST_CASE("a cantilevered strip of cloth sags by w L^4 / 8 B, at the steps that a shot takes") {
    for (const Fabric& fabric : {Fabric{0.16F, 1500, 40, 2e-3F}, Fabric{0.9F, 10000, 3000, 1e-2F}})
        CHECK(DrapeRig(clothStrip(Vec3f::UnitX(), 0.01F, 11, 2, fabric)).settledSag(kStripColumns) ==
              near(fabric.density * kGravity * std::pow(0.095, 4) / (8 * fabric.bending), 0.03));
}

TEST_CASE("a patch of an uneven mesh with no slivers bends with the energy of a plate") {
    Dice dice(3);
    const TriangleMesh mesh = wovenMesh(9, 9, false, [&](float row, float column) -> Vec3f {
        const double across = 0.25 * dice.number();  // arguments have no fixed order
        return 0.01F * Vec3(row + across, 0, column + 0.25 * dice.number()).cast<float>();
    });
    DrapeModel model;
    model.addCloth(mesh, kTestCotton);
    const std::vector<float> areas = pointAreas(mesh.points, mesh.triangles);
    const auto heightOf = [&](int p) {
        const Vec3f& at = mesh.points[p];
        return 3 * at.x() * at.x() / 2 + 2 * at.x() * at.z() - at.z() * at.z() / 2 + 0.1F * at.x();
    };
    int inner = 0;
    for (const DrapePatch& patch : model.patches) {
        if (patch.ring.size() < 6) continue;
        Vec3f sums = Vec3f::Zero();
        for (int k = 0; k < 6; ++k) sums += patch.weights[k] * (heightOf(patch.ring[k]) - heightOf(patch.centre));
        CHECK(sums.squaredNorm() == near(kTestCotton.bending * areas[patch.centre] * (3 * 3 + 2 * 2 * 2 + 1), 0.01));
        ++inner;
    }
    CHECK(inner == 49);
}

TEST_CASE("a cantilevered guide of hair sags by w L^4 / 8 EI") {
    constexpr float kDensity = 0.02F;
    constexpr float kBending = 4e-4F;
    for (const auto& [spans, rate] : {std::pair(4, 576.0F), std::pair(10, 8000.0F)}) {
        const float span = 0.1F / static_cast<float>(spans);
        std::vector<Vec3f> points(spans + 1);
        for (int i = 0; i < count(points); ++i) points[i] = span * static_cast<float>(i) * Vec3f::UnitX();
        DrapeModel model;
        model.addRod(points, kDensity, kBending);
        model.stepRate = rate;
        model.particles[0].isHeld = model.particles[1].isHeld = true;
        CHECK(DrapeRig(model).settledSag(1) ==
              near(kDensity * kGravity * std::pow(0.1 - span / 2, 4) / (8 * kBending), 0.1));
    }
}

/// Two towels, the second over the first.
DrapeModel twoTowels() {
    DrapeModel model;
    model.addCloth(towelAt(0.06F), kTestCotton);
    const int lower = count(model.particles);
    model.addCloth(towelAt(0.1F), kTestCotton);
    for (int p = lower; p < count(model.particles); ++p) model.particles[p].layer = 1;
    model.layerReach = 0.018F;
    model.layerGap = 0.004F;
    return model;
}

TEST_CASE("towels that fall on a rail lie still, in their order, and the same on any number of threads") {
    const int threads = omp_get_max_threads();
    std::vector<std::vector<Vec3f>> results;
    for (const int used : {1, 3}) {
        omp_set_num_threads(used);
        DrapeRig rig(twoTowels(), railOf(0.05F));
        CHECK(rig.play(60) < 1e-4F);
        results.push_back(rig.draper.positions);
    }
    omp_set_num_threads(threads);
    CHECK(results[0] == results[1]);
    const int lower = count(results[0]) / 2;
    for (int p = 0; p < lower; ++p) CHECK(results[0][p].tail<2>().norm() > 0.05F);
    CHECK(results[0][lower / 2].y() == near(0.052, 0.03));
    CHECK(results[0][lower + lower / 2].y() > results[0][lower / 2].y() + 0.0015F);
}

TEST_CASE("cloth stays on sloping cloth under its angle of friction, and slides over it") {
    const auto slid = [](float slope) {
        DrapeModel model;
        for (const int layer : {0, 1}) {
            TriangleMesh towel = towelAt(0.004F * static_cast<float>(layer));
            for (Vec3f& point : towel.points) point = Eigen::AngleAxisf(std::atan(slope), Vec3f::UnitX()) * point;
            model.addCloth(towel, kTestCotton);
            for (DrapeParticle& particle : std::span(model.particles).last(towel.points.size())) {
                particle.layer = layer;
                particle.isHeld = layer == 0;
            }
        }
        model.layerReach = 0.018F;
        model.layerGap = 0.004F;
        DrapeRig rig(model);
        rig.play(12);
        const int middle = 3 * count(model.particles) / 4;
        return (rig.draper.positions[middle] - model.particles[middle].rest).norm();
    };
    CHECK(slid(0.2F) < 0.001F);
    CHECK(slid(0.4F) > 0.02F);
}

TEST_CASE("cloth that starts inside the body comes out, and cloth that is pinched lies still") {
    DrapeModel model;
    model.addCloth(towelAt(0.03F), kTestCotton);
    for (DrapeParticle& particle : model.particles) particle.outward = Vec3f::UnitY();
    TriangleMesh rails = railOf(0.05F);
    const int lower = count(rails.points);
    append(railOf(0.04F, {0, 0.15F, 0}), rails);
    DrapeRig rig(model, rails);
    rig.play(36);
    for (const Vec3f& point : rig.draper.positions) CHECK(point.tail<2>().norm() > 0.0495F);
    // The upper rail sinks 4 mm into the lower.
    for (int frame = 0; frame < 8; ++frame) {
        for (int p = lower; p < count(rails.points); ++p) rig.wearer.body[p].y() -= 0.008F;
        rig.play(1);
    }
    CHECK(rig.play(36) < 3e-4F);
    for (const Vec3f& point : rig.draper.positions) CHECK(point.tail<2>().norm() > 0.048F);
}

TEST_CASE("a hanging strip that is folded through itself comes undone") {
    DrapeModel model = clothStrip(-Vec3f::UnitY(), 0.015F, 24, 1, kTestCotton);
    model.layerReach = 0.018F;
    model.layerGap = 0.004F;
    DrapeRig rig(model);
    DrapeWearer looped = rig.wearer;
    for (int p = 0; p < count(looped.goals); ++p) {
        const int row = p / kStripColumns;
        const auto turned = static_cast<float>(std::clamp(row - 6, 0, 10));
        const float angle = 0.2F * static_cast<float>(kPi) * turned;
        looped.goals[p] += Vec3f(0.024F * (1 - std::cos(angle)), 0.013F * turned - 0.024F * std::sin(angle), 0);
    }
    rig.draper.reset(rig.system, nullptr, looped, Vec3f::Zero());
    CHECK(std::abs(rig.settledSag(kStripColumns)) < 0.008);
}

TEST_CASE("a part that brushes cloth aside cannot hoist it, as a firm one does") {
    const auto raised = [](float brushing) {
        DrapeModel model;
        model.addCloth(towelAt(0.022F), {0.16F, 1500, 40, 3.5e-5F});
        for (DrapeParticle& particle : model.particles) particle.isHeld = std::abs(particle.rest.z()) > 0.14F;
        const TriangleMesh finger = railOf(0.02F);
        DrapeRig rig(model, finger, std::vector(finger.points.size(), brushing));
        for (int frame = 0; frame < 5; ++frame) {
            for (Vec3f& point : rig.wearer.body) point.y() += 0.03F;
            rig.play(1);
        }
        return rig.draper.positions[count(model.particles) / 2].y();
    };
    CHECK(raised(0) > 0.15F);
    CHECK(raised(1) < 0.1F);
}

TEST_CASE("a coarse body has no holes between its points") {
    const TriangleMesh table = wovenMesh(
        2, 2, false, [](float row, float column) { return Vec3f(0.5F * row - 0.25F, 0, 0.5F * column - 0.25F); });
    DrapeModel model;
    model.addCloth(towelAt(0.03F), kTestCotton);
    DrapeRig rig(model, table);
    rig.play(12);
    for (const Vec3f& point : rig.draper.positions) CHECK(point.y() == near(0.003, 0.5));
}

TEST_CASE("a ridge that rises between the cloth's points is covered") {
    const ContactBody body(railOf(0.02F, {0, 0, 0.0075F}), 0.014F);
    const TriangleTree flat(towelAt(0.0185F));
    const std::vector<Vec3f> lifted = coverBody(flat, body, body.rest);
    const TriangleTree covering({lifted, flat.mesh().triangles});
    CHECK(covering.cast({0, 0.1F, 0.0075F}, -Vec3f::UnitY())->position.y() > 0.02F);
    CHECK(lifted.front() == flat.mesh().points.front());
}

}  // namespace
}  // namespace sinew::test
