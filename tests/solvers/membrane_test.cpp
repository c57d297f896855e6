#include "solvers/muscle/membrane.hpp"

#include <rapidcheck.h>

#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

Corners cornersOf(const Mat3& columns) {
    return {Vec3s::all(columns.col(0)), Vec3s::all(columns.col(1)), Vec3s::all(columns.col(2))};
}

/// A unit square in XY, 0.01 thick, with fibres along X and its inner nodes moved off the grid.
struct Square {
    static constexpr int kSide = 5;
    static constexpr double kShear = 2e4;
    Membrane membrane;
    std::vector<Vec3> rest;

    explicit Square(double fibreModulus, double fibreRestStretch = 1) {
        Dice dice(3);
        for (int i = 0; i < kSide * kSide; ++i) {
            const int row = i / kSide;
            rest.emplace_back(Vec3(i % kSide, row, 0) / (kSide - 1));
            if (!isOnRim(i)) rest.back() += 0.07 * Vec3(dice.number(), dice.number(), 0);
            membrane.supports.push_back({.target = {Vec3s::all(rest.back())}});
        }
        membrane.masses.assign(rest.size(), 1e-3);
        for (int i = 0; i + kSide < count(rest); ++i) {
            if (i % kSide == kSide - 1) continue;
            for (const Triangle& t : {Triangle{i, i + 1, i + kSide + 1}, Triangle{i, i + kSide + 1, i + kSide}}) {
                MembraneElement element = membraneElement(
                    t, cornersOf((Mat3() << rest[t[0]], rest[t[1]], rest[t[2]]).finished()), {1, 0, 0}, 0.01);
                element.shearModulus = kShear;
                element.fibreModulus = fibreModulus;
                element.fibreRestStretch = fibreRestStretch;
                membrane.elements.push_back(element);
            }
        }
    }

    static bool isOnRim(int i) { return i % kSide % (kSide - 1) == 0 || i / kSide % (kSide - 1) == 0; }

    /// Long backward Euler steps end in equilibrium.
    NodeState settle() const {
        NodeState state = NodeState::onTargets(membrane.supports, Vec3::Zero(), 1);
        for (int i = 0; i < 8; ++i)
            REQUIRE(MembraneSolver().step(membrane, {TimeScheme::BackwardEuler, 1}, {1e-10, 0, 200}, state).outcome ==
                    StepReport::Outcome::Converged);
        return state;
    }

    /// Pulls the edges at X = 0 and 1 apart with `force` [N].
    Vec2 stretchUnder(double force) {
        for (int row = 0; row < kSide; ++row) {
            const double share = (row % (kSide - 1) == 0 ? 0.5 : 1) / (kSide - 1);
            membrane.supports[row * kSide].load.translation.x = -force * share;
            membrane.supports[row * kSide + kSide - 1].load.translation.x = force * share;
        }
        const NodeState state = settle();
        const auto distanceTo = [&](int node) {
            return (state.nodes[node].position - state.nodes[0].position)[0].norm();
        };
        return {distanceTo(kSide - 1), distanceTo(kSide * (kSide - 1))};
    }
};

TEST_CASE("patch test: an uneven sheet whose rim moves affinely deforms affinely throughout") {
    Square square(6e4, 0.9);
    const Mat3 map = fromRotationVector({0.2, -0.1, 0.1}) * (Mat3() << 1.15, 0.1, 0, 0, 1.1, 0, 0, 0, 1).finished();
    for (int i = 0; i < count(square.rest); ++i)
        if (Square::isOnRim(i))
            square.membrane.supports[i] = {.target = {Vec3s::all(map * square.rest[i])}, .clamped = true};
    const NodeState state = square.settle();
    for (int i = 0; i < count(square.rest); ++i)
        CHECK((state.nodes[i].position[0] - map * square.rest[i]).norm() < 1e-9);
}

TEST_CASE("a sheet pulled along its fibres carries mu (l - 1 / l^2) + E (l - 1), and narrows by 1 / sqrt(l)") {
    const double l = 1.3;
    const Vec2 stretch = Square(6e4).stretchUnder(0.01 * (Square::kShear * (l - 1 / (l * l)) + 6e4 * (l - 1)));
    CHECK(stretch.x() == near(l, 1e-6));
    CHECK(stretch.y() == near(1 / std::sqrt(l), 1e-6));
}

TEST_CASE("an active sheet that is held at its length pulls with E (1 / l0 - 1) / l0") {
    const Vec2 stretch = Square(6e4, 0.8).stretchUnder(0.01 * 6e4 * 0.25 / 0.8);
    CHECK((stretch - Vec2::Ones()).norm() < 1e-6);
}

TEST_CASE("a membrane element's forces are its energy's gradient, and a rigid motion makes none") {
    CHECK(rc::check([](unsigned seed, bool exponential) {
        using Dofs = Eigen::Vector<double, 9>;
        Dice dice(seed);
        const Mat3 rest = 0.03 * Mat3::Identity() + Mat3::NullaryExpr([&] { return 0.005 * dice.number(); });
        MembraneElement element =
            membraneElement({0, 1, 2}, cornersOf(rest), Vec3s::all(Vec3(1, -1, 0) + 0.3 * dice.vector()), 0.005);
        element.shearModulus = 1e4;
        element.fibreModulus = 5e4;
        element.stiffening = exponential ? 3 : 0;
        const Rigid motion = dice.rigid();
        const auto gradientAt = [&](const Mat3& corners) {
            const MembraneStress stress(element, cornersOf(corners));
            return (Dofs() << stress.gradient(0)[0], stress.gradient(1)[0], stress.gradient(2)[0]).finished();
        };
        const Mat3 carried = (motion.rotation.toRotationMatrix() * rest).colwise() + motion.translation;
        RC_ASSERT(gradientAt(carried).norm() < 1e-10);

        element.fibreRestStretch = 0.85;
        const Mat3 bent = carried + Mat3::NullaryExpr([&] { return 0.008 * dice.number(); });
        RC_ASSERT(gradientError(gradientAt(bent), [&](const Dofs& change) {
                      return MembraneStress(element, cornersOf(bent + change.reshaped(3, 3))).energy()[0];
                  }) < 1e-7);
    }));
}

}  // namespace
}  // namespace sinew::test
