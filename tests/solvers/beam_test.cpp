#include "solvers/beam.hpp"

#include <rapidcheck.h>

#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

constexpr BeamMaterial kFlesh{.youngsModulus = 5e5, .shearModulus = 5e5 / 2.9, .density = 1060};
constexpr NewtonTolerances kTight{.correction = 1e-9, .move = 0, .newtonIterations = 2000};

struct Rod {
    Beam beam;
    std::vector<BeamNode> nodes;

    /// Along X, clamped at its start.
    Rod(int elements, double length, double radius, const BeamMaterial& material = kFlesh) {
        beam.elements.assign(elements, ellipticalElement(length / elements, radius, radius, material));
        for (int i = 0; i <= elements; ++i) {
            nodes.push_back({Vec3(length * i / elements, 0, 0)});
            beam.supports.push_back({.target = nodes.back(), .clamped = i == 0});
        }
    }

    void loadTip(const Vec6& load, int increments) {
        for (int i = 1; i <= increments; ++i) {
            beam.supports.back().load = load * i / increments;
            REQUIRE(BeamSolver().settle(beam, kTight, nodes).outcome == StepReport::Outcome::Converged);
        }
    }

    /// Clamps both ends, and lets go from the sag under a load shaped like the first mode. Returns the middle's
    /// heights at the times when it is highest.
    std::vector<Vec2> ring(TimeScheme scheme, double step, int steps) {
        beam.supports.back().clamped = true;
        NodeState state = NodeState::onTargets(beam.supports, Vec3::Zero(), step);
        for (int i = 0; i < count(nodes); ++i)
            beam.supports[i].load[1] = -1e-6 * (1 - std::cos(2 * kPi * i / (count(nodes) - 1)));
        REQUIRE(BeamSolver().settle(beam, kTight, state.nodes).outcome == StepReport::Outcome::Converged);
        for (NodeSupport& support : beam.supports) support.load.setZero();
        std::vector<Vec2> peaks;
        Vec3 heights = Vec3::Constant(-1);
        for (int i = 0; i < steps; ++i) {
            REQUIRE(BeamSolver().step(beam, {scheme, step}, kTight, state).outcome == StepReport::Outcome::Converged);
            heights = Vec3(heights[1], heights[2], state.nodes[nodes.size() / 2].position.y());
            if (heights[1] <= std::max({heights[0], heights[2], 0.0})) continue;
            const double shift = (heights[0] - heights[2]) / (2 * (heights[0] - 2 * heights[1] + heights[2]));
            peaks.emplace_back((i + shift) * step, heights[1] - (heights[0] - heights[2]) * shift / 4);
        }
        return peaks;
    }
};

TEST_CASE("a cantilever's tip deflects by P L^3 / 3EI + P L / kGA, thick or thin") {
    for (const double radius : {0.02, 0.004}) {
        Rod rod(8, 0.3, radius);
        const double bending = kFlesh.youngsModulus * kPi * std::pow(radius, 4) / 4;
        const double shear = 0.9 * kFlesh.shearModulus * kPi * radius * radius;
        const double load = 1e-3 * bending;
        rod.loadTip(load * Vec6::Unit(1), 1);
        CHECK(rod.nodes.back().position.y() == near(load * (0.027 / (3 * bending) + 0.3 / shear), 0.005));
    }
}

TEST_CASE("an end moment of 2 pi EI / L closes a cantilever into a circle") {
    Rod rod(16, 1, 0.01);
    rod.loadTip(2 * kPi * rod.beam.elements[0].momentStiffness.z() * Vec6::Unit(5), 16);
    CHECK(rod.nodes.back().position.norm() < 1e-6);
    CHECK(rod.nodes[8].position.y() == near(1 / kPi, 0.01));
}

TEST_CASE("the 45 degree bend of Bathe and Bolourchi (1979)") {
    Rod rod(8, 1, 1);
    for (int i = 0; i <= 8; ++i) {
        const double angle = kPi / 4 * i / 8;
        rod.nodes[i] = {100 * Vec3(std::sin(angle), 1 - std::cos(angle), 0), fromRotationVector(angle * Vec3::UnitZ())};
    }
    for (int e = 0; e < 8; ++e) {
        rod.beam.elements[e] = {.restLength = (rod.nodes[e + 1].position - rod.nodes[e].position).norm(),
                                .forceStiffness = {1e7, 5e6, 5e6},
                                .momentStiffness = {5e6 / 6, 1e7 / 12, 1e7 / 12}};
        setRestShape(rod.beam.elements[e], rod.nodes[e], rod.nodes[e + 1]);
    }
    rod.loadTip(600 * Vec6::Unit(2), 12);
    CHECK((rod.nodes.back().position - Vec3(47.2, 15.8, 53.4)).cwiseAbs().maxCoeff() < 0.3);
}

TEST_CASE("a slender clamped beam rings at 22.373 / (2 pi L^2) sqrt(EI / rho A)") {
    const double frequency = 22.373 / (2 * kPi * 0.09) * std::sqrt(kFlesh.youngsModulus * 0.002 * 0.002 / 4 / 1060);
    const std::vector<Vec2> peaks = Rod(32, 0.3, 0.002).ring(TimeScheme::Bdf2, 0.005 / frequency, 800);
    REQUIRE(peaks.size() == 4);
    CHECK(3 / (peaks[3].x() - peaks[0].x()) == near(frequency, 0.01));
}

TEST_CASE("at 16 steps a cycle backward Euler damps by a ratio of 0.19, and BDF2 by 0.01") {
    const auto falseDamping = [](TimeScheme scheme) {
        const double frequency = 22.373 / (2 * kPi * 0.09) * std::sqrt(kFlesh.youngsModulus * 0.002 * 0.002 / 4 / 1060);
        const std::vector<Vec2> peaks = Rod(32, 0.3, 0.002).ring(scheme, 1 / (16 * frequency), 50);
        REQUIRE(peaks.size() >= 3);
        return std::log(peaks[1].y() / peaks[2].y()) / (2 * kPi);
    };
    CHECK(falseDamping(TimeScheme::BackwardEuler) == near(0.19, 0.05));
    CHECK(falseDamping(TimeScheme::Bdf2) < 0.015);
}

TEST_CASE("under the exponential law a rod stretches by ln(1 + b stress / E) / b") {
    BeamMaterial material = kFlesh;
    material.stiffening = 6;
    Rod rod(4, 1, 0.01, material);
    rod.loadTip(0.5 * material.youngsModulus * kPi * 1e-4 * Vec6::Unit(0), 2);
    CHECK(rod.nodes.back().position.x() - 1 == near(std::log(4.0) / 6, 1e-8));
}

TEST_CASE("an elliptical section bends more easily across its narrow axis, by the square of their ratio") {
    const BeamElement element = ellipticalElement(0.1, 0.03, 0.01, kFlesh);
    CHECK(element.momentStiffness.z() / element.momentStiffness.y() == near(9, 1e-12));
    CHECK(element.mass == near(1060 * kPi * 3e-5, 1e-12));
}

TEST_CASE("a beam element's forces are its energy's gradient, and a rigid motion makes none") {
    CHECK(rc::check([](unsigned seed, bool exponential) {
        using Dofs = Eigen::Vector<double, 12>;
        Dice dice(seed);
        BeamElement element = ellipticalElement(0.05, 0.02, 0.01, {6e4, 1.5e4, 1060, exponential ? 4.0 : 0.0});
        const BeamNode a{Vec3::Zero(), fromRotationVector(0.2 * dice.vector())};
        const BeamNode b{Vec3(0.05, 0, 0), fromRotationVector(0.2 * dice.vector())};
        setRestShape(element, a, b);
        const Rigid motion = dice.rigid();
        const auto carried = [&](const BeamNode& node) {
            return BeamNode{motion * node.position, motion.rotation * node.frame};
        };
        const ElementGradient rigid = elasticGradient(element, carried(a), carried(b));
        RC_ASSERT(rigid.a.norm() + rigid.b.norm() < 1e-10);

        const BeamNode bent = b.moved((Vec6() << 0.012 * dice.vector(), 0.6 * dice.vector()).finished());
        const ElementGradient gradient = elasticGradient(element, a, bent);
        RC_ASSERT(gradientError((Dofs() << gradient.a, gradient.b).finished(), [&](const Dofs& change) {
                      return elasticEnergy(element, a.moved(change.head<6>()), bent.moved(change.tail<6>()));
                  }) < 1e-7);
    }));
}

TEST_CASE("steady travel leaves a damped beam on its targets") {
    Rod rod(6, 0.3, 0.02);
    const Vec3 velocity(3, 1, -8);
    NodeState state = NodeState::onTargets(rod.beam.supports, velocity, 0.01);
    for (int i = 0; i < 50; ++i) {
        for (NodeSupport& support : rod.beam.supports) {
            support.target.position += 0.01 * velocity;
            support.damping.setConstant(2);
        }
        REQUIRE(BeamSolver().step(rod.beam, {TimeScheme::Bdf2, 0.01}, {}, state).outcome ==
                StepReport::Outcome::Converged);
    }
    CHECK((state.nodes.back().position - rod.beam.supports.back().target.position).norm() < 1e-10);
}

TEST_CASE("GMRES needs one iteration with a fresh factor, more with a stale one, and reports the true residual") {
    Dice dice(1);
    BlockTridiagonal matrix;
    matrix.setZero(9);
    for (Mat6& block : matrix.diagonal) block = 20 * Mat6::Identity();
    for (Mat6& block : matrix.upper) block = Mat6::NullaryExpr([&] { return dice.number(); });
    const Eigen::VectorXd b = Eigen::VectorXd::NullaryExpr(54, [&] { return dice.number(); });
    BlockFactor factor;
    factor.compute(matrix);
    Eigen::VectorXd x;
    CHECK(solveGmres(matrix, factor, b, 1e-8, x).iterations == 1);
    for (Mat6& block : matrix.upper) block *= 1.5;
    const LinearSolve stale = solveGmres(matrix, factor, b, 1e-8, x);
    CHECK(stale.iterations > 1);
    CHECK(stale.residual < 1e-8);
    CHECK(stale.residual == near((b - matrix * x).norm() / b.norm(), 1e-6));
}

TEST_CASE("a solve that fails says so and leaves the state alone") {
    Rod rod(4, 0.3, 0.02);
    NodeState state = NodeState::onTargets(rod.beam.supports, Vec3::Zero(), 0.01);
    rod.beam.supports.back().load[1] = std::nan("");
    CHECK(BeamSolver().step(rod.beam, {TimeScheme::Bdf2, 0.01}, {}, state).outcome ==
          StepReport::Outcome::LinearSolveFailed);
    CHECK(state.nodes.back().position == rod.nodes.back().position);
}

}  // namespace
}  // namespace sinew::test
