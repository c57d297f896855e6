#include "solvers/muscle/beam.hpp"

#include <rapidcheck.h>

#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

constexpr double kYoung = 5e5;
constexpr double kShear = kYoung / 2.9;

BeamMaterial flesh(double stiffening = 0) { return {kYoung, kShear, 1060, stiffening}; }

using Vec6 = Eigen::Vector<double, 6>;

Vec6s inEveryLane(const Vec6& v) { return {Vec3s::all(v.head<3>()), Vec3s::all(v.tail<3>())}; }
Vec6 firstLane(const Vec6s& v) { return (Vec6() << v.translation[0], v.rotation[0]).finished(); }
BeamNodes nodeAt(const Vec3& position, const Quat& frame = Quat::Identity()) {
    return {Vec3s::all(position), Quats::all(frame)};
}

constexpr NewtonTolerances kTight{.correction = 1e-9, .move = 0, .newtonIterations = 2000};

struct Rod {
    Beam beam;
    std::vector<BeamNodes> nodes;

    /// Along X, clamped at its start.
    Rod(int elements, double length, double radius, const BeamMaterial& material = flesh()) {
        beam.elements.assign(elements, ellipticalElement(length / elements, radius, radius, material));
        for (int i = 0; i <= elements; ++i) {
            nodes.push_back(nodeAt(Vec3(length * i / elements, 0, 0)));
            beam.supports.push_back({.target = nodes.back(), .clamped = i == 0});
        }
    }

    void loadTip(const Vec6& load, int increments) {
        for (int i = 1; i <= increments; ++i) {
            beam.supports.back().load = inEveryLane(load * i / increments);
            REQUIRE(BeamSolver().settle(beam, kTight, nodes).outcome == StepReport::Outcome::Converged);
        }
    }

    /// Clamps both ends, and lets go from the sag under a load shaped like the first mode. Returns the middle's
    /// heights at the times when it is highest.
    std::vector<Vec2> ring(TimeScheme scheme, double step, int steps) {
        beam.supports.back().clamped = true;
        NodeState state = NodeState::onTargets(beam.supports, Vec3::Zero(), step);
        for (int i = 0; i < count(nodes); ++i)
            beam.supports[i].load.translation.y = -1e-6 * (1 - std::cos(2 * kPi * i / (count(nodes) - 1)));
        REQUIRE(BeamSolver().settle(beam, kTight, state.nodes).outcome == StepReport::Outcome::Converged);
        for (NodeSupport& support : beam.supports) support.load = Vec6s::Zero();
        std::vector<Vec2> peaks;
        Vec3 heights = Vec3::Constant(-1);
        for (int i = 0; i < steps; ++i) {
            REQUIRE(BeamSolver().step(beam, {scheme, step}, kTight, state).outcome == StepReport::Outcome::Converged);
            heights = Vec3(heights[1], heights[2], state.nodes[nodes.size() / 2].position.y[0]);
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
        const double bending = kYoung * kPi * std::pow(radius, 4) / 4;
        const double shear = 0.9 * kShear * kPi * radius * radius;
        const double load = 1e-3 * bending;
        rod.loadTip(load * Vec6::Unit(1), 1);
        CHECK(rod.nodes.back().position.y[0] == near(load * (0.027 / (3 * bending) + 0.3 / shear), 0.005));
    }
}

TEST_CASE("an end moment of 2 pi EI / L closes a cantilever into a circle") {
    Rod rod(16, 1, 0.01);
    rod.loadTip(2 * kPi * rod.beam.elements[0].momentStiffness.z[0] * Vec6::Unit(5), 16);
    CHECK(rod.nodes.back().position[0].norm() < 1e-6);
    CHECK(rod.nodes[8].position.y[0] == near(1 / kPi, 0.01));
}

TEST_CASE("the 45 degree bend of Bathe and Bolourchi (1979)") {
    Rod rod(8, 1, 1);
    for (int i = 0; i <= 8; ++i) {
        const double angle = kPi / 4 * i / 8;
        rod.nodes[i] =
            nodeAt(100 * Vec3(std::sin(angle), 1 - std::cos(angle), 0), fromRotationVector(angle * Vec3::UnitZ()));
    }
    for (int e = 0; e < 8; ++e) {
        rod.beam.elements[e] = {.restLength = (rod.nodes[e + 1].position - rod.nodes[e].position).norm(),
                                .forceStiffness = {1e7, 5e6, 5e6},
                                .momentStiffness = {5e6 / 6, 1e7 / 12, 1e7 / 12}};
        setRestShape(rod.beam.elements[e], {rod.nodes[e], rod.nodes[e + 1]});
    }
    rod.loadTip(600 * Vec6::Unit(2), 12);
    CHECK((rod.nodes.back().position[0] - Vec3(47.2, 15.8, 53.4)).cwiseAbs().maxCoeff() < 0.3);
}

TEST_CASE("a slender clamped beam rings at 22.373 / (2 pi L^2) sqrt(EI / rho A)") {
    const double frequency = 22.373 / (2 * kPi * 0.09) * std::sqrt(kYoung * 0.002 * 0.002 / 4 / 1060);
    const std::vector<Vec2> peaks = Rod(32, 0.3, 0.002).ring(TimeScheme::Bdf2, 0.005 / frequency, 800);
    REQUIRE(peaks.size() == 4);
    CHECK(3 / (peaks[3].x() - peaks[0].x()) == near(frequency, 0.01));
}

TEST_CASE("at 16 steps a cycle backward Euler damps by a ratio of 0.19, and BDF2 by 0.01") {
    const auto falseDamping = [](TimeScheme scheme) {
        const double frequency = 22.373 / (2 * kPi * 0.09) * std::sqrt(kYoung * 0.002 * 0.002 / 4 / 1060);
        const std::vector<Vec2> peaks = Rod(32, 0.3, 0.002).ring(scheme, 1 / (16 * frequency), 50);
        REQUIRE(peaks.size() >= 3);
        return std::log(peaks[1].y() / peaks[2].y()) / (2 * kPi);
    };
    CHECK(falseDamping(TimeScheme::BackwardEuler) == near(0.19, 0.05));
    CHECK(falseDamping(TimeScheme::Bdf2) < 0.015);
}

TEST_CASE("under the exponential law a rod stretches by ln(1 + b stress / E) / b") {
    Rod rod(4, 1, 0.01, flesh(6));
    rod.loadTip(0.5 * kYoung * kPi * 1e-4 * Vec6::Unit(0), 2);
    CHECK(rod.nodes.back().position.x[0] - 1 == near(std::log(4.0) / 6, 1e-8));
}

TEST_CASE("an elliptical section bends more easily across its narrow axis, by the square of their ratio") {
    const BeamElement element = ellipticalElement(0.1, 0.03, 0.01, flesh());
    CHECK(element.momentStiffness.z[0] / element.momentStiffness.y[0] == near(9, 1e-12));
    CHECK(element.mass.translation[0] == near(1060 * kPi * 3e-5, 1e-12));
}

TEST_CASE("a beam element's forces are its energy's gradient, and a rigid motion makes none") {
    CHECK(rc::check([](unsigned seed, bool exponential) {
        using Dofs = Eigen::Vector<double, 12>;
        Dice dice(seed);
        BeamElement element = ellipticalElement(0.05, 0.02, 0.01, {6e4, 1.5e4, 1060, exponential ? 4.0 : 0.0});
        const BeamNodes a = nodeAt(Vec3::Zero(), fromRotationVector(0.2 * dice.vector()));
        const BeamNodes b = nodeAt(Vec3(0.05, 0, 0), fromRotationVector(0.2 * dice.vector()));
        setRestShape(element, {a, b});
        const Rigid motion = dice.rigid();
        const auto carried = [&](const BeamNodes& node) {
            return nodeAt(motion * node.position[0], motion.rotation * node.frame[0]);
        };
        const ElementGradient rigid = elasticGradient(element, {carried(a), carried(b)});
        RC_ASSERT(firstLane(rigid.a).norm() + firstLane(rigid.b).norm() < 1e-10);

        const BeamNodes bent = b.moved({Vec3s::all(0.012 * dice.vector()), Vec3s::all(0.6 * dice.vector())});
        const ElementGradient gradient = elasticGradient(element, {a, bent});
        const auto energy = [&](const Dofs& change) {
            return elasticEnergy(
                element, {a.moved(inEveryLane(change.head<6>())), bent.moved(inEveryLane(change.tail<6>()))})[0];
        };
        RC_ASSERT(gradientError((Dofs() << firstLane(gradient.a), firstLane(gradient.b)).finished(), energy) < 1e-7);
    }));
}

TEST_CASE("steady travel leaves a damped beam on its targets") {
    Rod rod(6, 0.3, 0.02);
    const Vec3 velocity(3, 1, -8);
    NodeState state = NodeState::onTargets(rod.beam.supports, velocity, 0.01);
    for (int i = 0; i < 50; ++i) {
        for (NodeSupport& support : rod.beam.supports) {
            support.target.position += Vec3s::all(0.01 * velocity);
            support.damping = {2, 2};
        }
        REQUIRE(BeamSolver().step(rod.beam, {TimeScheme::Bdf2, 0.01}, {}, state).outcome ==
                StepReport::Outcome::Converged);
    }
    CHECK((state.nodes.back().position - rod.beam.supports.back().target.position)[0].norm() < 1e-10);
}

TEST_CASE("each beam of a batch takes its own iterations, and ends as it would alone") {
    const Doubles loads(Doubles::Raw{0, 0.001, 0.3, 3});
    const auto stepped = [](const Doubles& load, StepReport& report) {
        Rod rod(8, 0.3, 0.02);
        rod.beam.supports.back().load.translation.y = load;
        NodeState state = NodeState::onTargets(rod.beam.supports, Vec3::Zero(), 0.5);
        report = BeamSolver().step(rod.beam, {TimeScheme::Bdf2, 0.5}, {}, state);
        REQUIRE(report.outcome == StepReport::Outcome::Converged);
        return state.nodes.back().position;
    };
    StepReport together;
    const Vec3s tips = stepped(loads, together);
    CHECK(together.solves[3] > together.solves[1]);
    for (int lane = 0; lane < kBatch; ++lane) {
        StepReport alone;
        CHECK((stepped(loads[lane], alone)[0] - tips[lane]).norm() < 1e-10);
        CHECK(alone.solves[0] == together.solves[lane]);
    }
}

TEST_CASE("a solve that fails says in which lane, and leaves the state alone") {
    Rod rod(4, 0.3, 0.02);
    NodeState state = NodeState::onTargets(rod.beam.supports, Vec3::Zero(), 0.01);
    rod.beam.supports.back().load.translation.y.set(2, std::nan(""));
    const StepReport report = BeamSolver().step(rod.beam, {TimeScheme::Bdf2, 0.01}, {}, state);
    CHECK(report.outcome == StepReport::Outcome::NotFinite);
    CHECK(report.failedLane == 2);
    CHECK(state.nodes.back().position[0] == rod.nodes.back().position[0]);
}

}  // namespace
}  // namespace sinew::test
