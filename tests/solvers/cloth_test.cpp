#include "solvers/skin/cloth.hpp"

#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

ClothMaterial usualCloth() {
    return {.massPerArea = 6,
            .springStiffness = 20,
            .bendingStiffness = 0.01F,
            .normalAttachment = 1.5e5F,
            .tangentAttachment = 2e4F,
            .dampingRatio = 0.4F,
            .slideLimit = 1};
}

/// An octahedron of 2 cm, free all over. Under even loads, every point of it is alike.
struct Ball {
    Cloth cloth;
    ClothAnchor anchor;

    Ball() {
        TriangleMesh mesh;
        for (int i = 0; i < 6; ++i) {
            const Vec3f direction = Vec3f::Unit(i % 3) * (i < 3 ? 1 : -1);
            mesh.points.emplace_back(0.02F * direction);
        }
        for (int i = 0; i < 8; ++i) mesh.triangles.push_back({3 * (i & 1), 1 + 3 * (i >> 1 & 1), 2 + 3 * (i >> 2)});
        cloth = makeCloth(mesh, 6);
        anchor.position = blockOf(mesh.points, 0);
    }

    Vec3f offsetAfter(int steps, const ClothMaterial& material = usualCloth(), double step = 0.01) {
        anchor.material = material;
        ClothState state = restOnAnchors({&anchor, 1});
        ClothSolver solver;
        for (int i = 0; i < steps; ++i) solver.step(cloth, {&anchor, 1}, {TimeScheme::Bdf2, step}, 20, state);
        return state[0].offset[0];
    }
};

TEST_CASE("cloth that is turned rigidly stays on its anchors") {
    Ball ball;
    ball.anchor.rotation = Quatfs::all(fromRotationVector({1, 2, -0.5}).cast<float>());
    ball.anchor.position = ball.anchor.rotation * ball.anchor.position;
    CHECK(ball.offsetAfter(50).norm() < 1e-7);
}

TEST_CASE("loaded cloth gives by m g / k along and across its normal, up to the sliding limit") {
    Ball ball;
    ball.anchor.load = {10, 10, 0};
    CHECK(ball.offsetAfter(100).x() == near(60 / 2e4, 1e-3));
    CHECK(ball.offsetAfter(100).y() == near(60 / 1.5e5, 1e-3));
    ClothMaterial tight = usualCloth();
    tight.slideLimit = 0.0002F;
    CHECK(ball.offsetAfter(100, tight).x() == near(0.0002, 1e-3));
}

TEST_CASE("suddenly loaded cloth overshoots as its damping ratio says") {
    Ball ball;
    ball.anchor.load = {10, 0, 0};
    const double damped = std::sqrt(1 - 0.4 * 0.4);
    const double halfPeriod = kPi / (std::sqrt(2e4 / 6) * damped);
    CHECK(ball.offsetAfter(50, usualCloth(), halfPeriod / 50).x() ==
          near(0.003 * (1 + std::exp(-0.4 * kPi / damped)), 0.005));
}

TEST_CASE("a Hertz contact pushes with k d^1.5") {
    Ball ball;
    ball.anchor.contact = {{0, 1, 0}, 0.005F, 2e6F};
    const double rise = ball.offsetAfter(100).y();
    CHECK(1.5e5 * rise == near(2e6 * std::pow(0.005 - rise, 1.5), 1e-3));
}

}  // namespace
}  // namespace sinew::test
