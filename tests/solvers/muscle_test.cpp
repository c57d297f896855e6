#include <rapidcheck.h>

#include "solvers/muscle/beam_muscle.hpp"
#include "solvers/muscle/muscle_path.hpp"
#include "solvers/muscle/sheet_muscle.hpp"
#include "solvers/muscle/tube_press.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

MuscleMaterial usualMuscle() {
    return {.youngsModulus = 6e4,
            .crossFibreRatio = 0.7,
            .tendonRatio = 12,
            .stiffening = 3,
            .tendonStiffening = 8,
            .dampingRatio = 0.2,
            .tone = 0.04,
            .contraction = 0.25,
            .bulge = 1,
            .volumeGain = 1};
}

/// Fibres of 13 nodes along X, side by side along Y.
std::vector<BeamNodes> straightPaths(double length, int fibres = 1, double spacing = 0.02) {
    std::vector<BeamNodes> nodes;
    for (int fibre = 0; fibre < fibres; ++fibre)
        for (int i = 0; i <= 12; ++i) nodes.push_back({{length * i / 12, spacing * fibre, 0}});
    return nodes;
}

/// 0.3 m long, with a tendon at each end.
BeamMuscle spindle(const Seat& seat = {}) {
    std::vector<Girth> girths;
    for (int i = 0; i <= 12; ++i) {
        const double belly = smoothstep(5.5, 3.0, std::abs(i - 6.0));
        girths.push_back({1.3 * mix(0.004, 0.018, belly), mix(0.004, 0.018, belly), belly});
    }
    return {straightPaths(0.3), girths, seat};
}

std::vector<TubeSection> settledShape(const MuscleMaterial& material, double length, double activation,
                                      const Seat& seat = {}) {
    Beam beam;
    std::vector<BeamNodes> nodes = straightPaths(length);
    spindle(seat).pose(material, nodes, activation, beam);
    for (int i = 0; i <= 12; ++i) nodes[i] = beam.supports[i].target;
    nodes[6].position.y += 0.002;  // so that it may buckle
    RC_ASSERT(BeamSolver().settle(beam, {1e-7, 0, 100}, nodes).outcome == StepReport::Outcome::Converged);
    std::vector<MuscleSection> shaped(13);
    spindle(seat).shape(material, nodes, activation, Vec3::Zero(), shaped);
    std::vector<TubeSection> sections(13);
    std::ranges::transform(shaped, sections.begin(), [](const MuscleSection& section) { return section[0]; });
    return sections;
}

TEST_CASE("a slender muscle keeps its volume and does not buckle, at any length and activation, by either method") {
    CHECK(rc::check([](unsigned seed, bool inflates) {
        Dice dice(seed);
        MuscleMaterial material = usualMuscle();
        material.inflates = inflates ? -1 : 0;
        const auto sections = settledShape(material, 0.3 + 0.1 * dice.number(), std::abs(dice.number()));
        RC_ASSERT(std::abs(tubeVolume(sections) / spindle().restVolume()[0] - 1) < 0.001);
        for (const TubeSection& section : sections) RC_ASSERT(section.centre.tail<2>().norm() < 1e-6F);
    }));
}

TEST_CASE("firing between fixed ends shortens and thickens the belly, and leaves the tendons thin") {
    const auto relaxed = settledShape(usualMuscle(), 0.3, 0);
    const auto firing = settledShape(usualMuscle(), 0.3, 1);
    CHECK(relaxed[6].radii.y() == near(0.018, 1e-4));
    CHECK(firing[9].centre.x() - firing[3].centre.x() < 0.95 * 0.15);
    CHECK(firing[6].radii.y() > 1.15 * 0.018);
    CHECK(firing[0].radii.y() == near(0.004, 1e-4));
}

TEST_CASE("a firing belly swells about its centre of mass, and mostly within the first 30% of effort") {
    std::vector<Girth> girths;
    for (int i = 0; i <= 12; ++i) {
        const double radius = 0.008 + 0.012 * smoothstep(5.0, 0.0, std::abs(i - 9.0));
        girths.push_back({radius, radius, 1});
    }
    const BeamMuscle teardrop(straightPaths(0.3), girths, {});
    const auto gainAt = [&](int node, double activation) {
        std::vector<MuscleSection> sections(13);
        teardrop.shape(usualMuscle(), straightPaths(0.3), activation, Vec3::Zero(), sections);
        return sections[node].narrow[0] - girths[node].narrow[0];
    };
    CHECK(gainAt(9, 0) == doctest::Approx(0));
    CHECK(gainAt(9, 1) > 0.001);
    CHECK(gainAt(6, 1) < 0);
    CHECK(gainAt(9, 0.3) > 0.6 * gainAt(9, 1));
}

TEST_CASE("a confined belly that is shortened keeps its width, its deep face and its volume, and rises by the rest") {
    for (const double seat : {-1.0, 1.0}) {
        const auto sections = settledShape(usualMuscle(), 0.25, 0, {0, seat, 1});
        const TubeSection& middle = sections[6];
        const double stretch = (sections[7].centre.x() - sections[5].centre.x()) / 0.05;
        CHECK(tubeVolume(sections) == near(spindle().restVolume()[0], 0.001));
        CHECK(middle.radii.x() == near(1.3 * 0.018, 0.02));
        CHECK(middle.radii.y() == near(0.018 / stretch, 0.03));
        CHECK(middle.radii.y() - seat * middle.centre.dot(middle.narrowAxis()) == near(0.018, 0.03));
    }
}

TEST_CASE("a round belly that is shortened swells evenly, and stays on a bed that lies to any side") {
    for (const Vec2& up : {Vec2(1, 0), Vec2(-1, 0), Vec2(0, -1), Vec2(0.6, 0.8)}) {
        const auto sections = settledShape(usualMuscle(), 0.25, 0, {up.x(), up.y(), 0});
        const TubeSection& middle = sections[6];
        const double stretch = (sections[7].centre.x() - sections[5].centre.x()) / 0.05;
        CHECK(middle.radii.x() == near(1.3 * 0.018 / std::sqrt(stretch), 0.02));
        CHECK(middle.radii.y() == near(0.018 / std::sqrt(stretch), 0.02));
        const Vec3f way = Vec3(0, up.x(), up.y()).cast<float>();
        CHECK(middle.reachAlong(way) - middle.centre.dot(way) == near(0.018 * std::hypot(1.3 * up.x(), up.y()), 0.02));
    }
}

TEST_CASE("a tendon across a belly stays a groove of the same depth as the belly shortens") {
    std::vector girths(13, Girth{0.03, 0.012, 1});
    girths[6] = {0.03, 0.003, 0};
    const BeamMuscle muscle(straightPaths(0.3), girths, {0, 1, 1});
    std::vector<MuscleSection> sections(13);
    muscle.shape(usualMuscle(), straightPaths(0.21), 0, Vec3::Zero(), sections);
    CHECK(sections[5].narrow[0] == near(0.012 / 0.7, 0.05));
    CHECK(sections[5].narrow[0] - sections[6].narrow[0] == near(0.009, 0.05));
}

TEST_CASE("a stout muscle spreads a kink in its path that a thin tendon keeps, and neither leaves its own bow") {
    const auto sharpestTurn = [](double radius, double restBow, double kink) {
        std::vector<BeamNodes> nodes = straightPaths(0.3);
        nodes[6].position.y += restBow;
        const MusclePath path(nodes, std::vector<Doubles>(13, 0), std::vector<Doubles>(13, radius), {});
        nodes[6].position.y += kink;
        path.drape({}, nodes);
        CHECK(nodes[0].position[0] == Vec3::Zero());
        CHECK(nodes[12].position[0] == straightPaths(0.3)[12].position[0]);
        double sharpest = 0;
        for (int i = 1; i < 12; ++i)
            sharpest = std::max(sharpest, angleBetween((nodes[i].position - nodes[i - 1].position)[0],
                                                       (nodes[i + 1].position - nodes[i].position)[0]));
        return sharpest;
    };
    const double given = 2 * std::atan(0.01 / 0.025);
    CHECK(sharpestTurn(0.001, 0, 0.01) > 0.9 * given);
    CHECK(sharpestTurn(0.02, 0, 0.01) < 0.2 * given);
    CHECK(sharpestTurn(0.02, 0.01, 0) == near(given, 1e-9));
}

/// How far the middle of a path of five nodes, 0.4 m long and `restBow` high, stands off its chord once it is draped.
double drapedBow(double looseness, double restBow, double length, double bow) {
    const auto parabola = [](double span, double height) {
        std::vector<BeamNodes> nodes;
        for (const double x : {-1.0, -0.5, 0.0, 0.5, 1.0}) nodes.push_back({{span * x / 2, height * (1 - x * x), 0}});
        return nodes;
    };
    std::vector<BeamNodes> nodes = parabola(length, bow);
    MusclePath(parabola(0.4, restBow), {0, looseness, looseness, looseness, 0}, std::vector<Doubles>(5, 0), {})
        .drape({}, nodes);
    return nodes[2].position[0].y();
}

TEST_CASE("a loose path keeps its curvature as its ends close in") {
    for (const double share : {1.0, 0.8, 0.5})
        CHECK(drapedBow(1, 0.01, 0.4 * share, 0.01) == near(0.01 * share * share, 0.05));
}

TEST_CASE("a fibre that is bound down clings to the outside of a bend, and cuts across the inside") {
    CHECK(drapedBow(0.82, 0, 0.46, 0.05) > 0.4 * 0.05);
    CHECK(drapedBow(0.82, 0, 0.32, 0.05) < 0.05 * 0.05);
}

TEST_CASE("the volume gain scales the bulge of a shortened muscle") {
    const auto radiusAt = [](double gain) {
        MuscleMaterial material = usualMuscle();
        material.volumeGain = gain;
        return settledShape(material, 0.25, 0)[6].radii.y();
    };
    CHECK(radiusAt(0) == near(0.018, 1e-4));
    CHECK(std::log(radiusAt(2) / 0.018) == near(2 * std::log(radiusAt(1) / 0.018), 0.1));
}

TEST_CASE("a knocked muscle's swings die away as its damping ratio says") {
    for (const double ratio : {0.1, 0.2}) {
        MuscleMaterial material = usualMuscle();
        material.dampingRatio = ratio;
        Beam beam;
        spindle().pose(material, straightPaths(0.3), 0, beam);
        NodeState state = NodeState::onTargets(beam.supports, Vec3(0, 0.01, 0), 1e-3);
        state.targetMotion.assign(13, {});
        std::vector<double> swings{0};
        for (int i = 0; i < 1000 && swings.size() < 5; ++i) {
            REQUIRE(BeamSolver().step(beam, {TimeScheme::Bdf2, 1e-3}, {}, state).outcome ==
                    StepReport::Outcome::Converged);
            const double height = state.nodes[6].position.y[0];
            if (height * swings.back() < 0) swings.push_back(0);
            if (std::abs(height) > std::abs(swings.back())) swings.back() = height;
        }
        REQUIRE(swings.size() == 5);
        CHECK(std::log(swings[1] / swings[3]) / (2 * kPi) == near(ratio / std::sqrt(1 - ratio * ratio), 0.2));
    }
}

TEST_CASE("a flat muscle thickens as its area shrinks, keeping its volume") {
    const SheetMuscle sheet(3, straightPaths(0.3, 3), std::vector(39, Girth{0.005, 0.005, 1}), 0);
    CHECK(sheet.restVolume()[0] == near(0.3 * 0.04 * 0.01, 1e-4));
    Membrane membrane;
    sheet.pose(usualMuscle(), straightPaths(0.24, 3, 0.022), 0, membrane);
    NodeState state = NodeState::onTargets(membrane.supports, Vec3::Zero(), 0.01);
    REQUIRE(MembraneSolver().step(membrane, {TimeScheme::Bdf2, 0.01}, {}, state).outcome ==
            StepReport::Outcome::Converged);
    std::vector<MuscleSection> sections(39);
    sheet.shape(usualMuscle(), state.nodes, 0, Vec3::Zero(), sections);
    // A slab, with a triangular lip along each side that is 0.4 as wide as it is thick.
    const auto volumeOf = [](double length, double width, double thickness) {
        return length * thickness * (width + 0.4 * thickness);
    };
    for (const MuscleSection& section : sections)
        CHECK(volumeOf(0.24, 0.044, 2 * section.narrow[0]) == near(volumeOf(0.3, 0.04, 0.01), 1e-3));
}

TEST_CASE("a seated flat muscle that is shortened keeps its deep face where it was") {
    for (const double seat : {-1.0, 1.0}) {
        const SheetMuscle sheet(3, straightPaths(0.3, 3), std::vector(39, Girth{0.005, 0.005, 1}), seat);
        std::vector<BeamNodes> nodes(39);
        for (int s = 0; const BeamNodes& node : straightPaths(0.21, 3)) nodes[sheet.nodeOf(s++)] = node;
        std::vector<MuscleSection> sections(39);
        sheet.shape(usualMuscle(), nodes, 0, Vec3::Zero(), sections);
        const TubeSection middle = sections[19][0];
        CHECK(middle.radii.y() > 1.3 * 0.005);
        CHECK(middle.radii.y() - seat * middle.centre.z() == near(0.005, 0.06));
    }
}

TEST_CASE("a flat muscle keeps its arch wherever it is carried, and sheds a pleat") {
    std::vector<BeamNodes> rest = straightPaths(0.3, 5);
    for (BeamNodes& node : rest) node.position.z = -8 * square(node.position.y - 0.04);
    const SheetBending bending(5, rest, std::vector(65, Girth{0.005, 0.005, 1}));
    const Rigid carried{fromRotationVector(Vec3(0.4, -1, 2)), Vec3(1, 2, 3)};
    const auto worstAfter = [&](double pleat) {
        std::vector<NodeSupport> supports(65);
        const auto targetOf = [&](int s) -> Vec3s& { return supports[s % 13 * 5 + s / 13].target.position; };
        for (int s = 0; s < 65; ++s)
            targetOf(s) = Vec3s::all(carried * Vec3(rest[s].position[0] + (s / 13 == 2 ? pleat : 0) * Vec3::UnitZ()));
        bending.relax(supports);
        double worst = 0;
        for (int s = 0; s < 65; ++s)
            if (s % 13 % 12 != 0) worst = std::max(worst, (targetOf(s)[0] - carried * rest[s].position[0]).norm());
        return worst;
    };
    CHECK(worstAfter(0) < 1e-12);
    CHECK(worstAfter(0.01) < 0.005);
}

TEST_CASE("a flat muscle that is pressed at one point yields as a plate, and its fibres keep their places in it") {
    const SheetMuscle sheet(5, straightPaths(0.3, 5), std::vector(65, Girth{0.005, 0.005, 1}), 0);
    std::vector<BeamNodes> nodes(65);
    for (int s = 0; const BeamNodes& node : straightPaths(0.3, 5)) nodes[sheet.nodeOf(s++)] = node;
    std::vector<MuscleSection> flat(65);
    sheet.shape(usualMuscle(), nodes, 0, Vec3::Zero(), flat);
    constexpr int kMiddle = 32;
    std::vector displacements(65, ContactDisplacement{0, 0, 0, 0});
    std::vector depths = displacements;
    depths[kMiddle] = {0.01, 0.01, 0, 0};
    relaxDisplacements(13, depths, displacements);
    std::vector<MuscleSection> pressed(65);
    pressTubes(13, displacements, flat, pressed);
    const auto moveOf = [&](int s) { return (pressed[s].centre - flat[s].centre)[0]; };
    CHECK(moveOf(kMiddle).z() > 0.002);
    for (const int beside : {kMiddle - 13, kMiddle - 1, kMiddle + 1, kMiddle + 13})
        CHECK(moveOf(beside).z() > 0.4 * moveOf(kMiddle).z());
    for (int s = 0; s < 65; ++s) CHECK(moveOf(s).head<2>().norm() < 1e-12);
}

}  // namespace
}  // namespace sinew::test
