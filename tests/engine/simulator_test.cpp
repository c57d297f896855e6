#include <omp.h>

#include "solvers/muscle/muscle_solver.hpp"
#include "tests/support/shots.hpp"

namespace sinew::test {
namespace {

/// A whole body where there is one, else the arm.
BodyPtr fullestBody() { return bodyOf(hasData() ? data("body/body.glb") : example("arm.fbx")); }

/// The elbow swings while the root starts at `place` and travels at `velocity`.
MotionPtr waving(const Body& body, const Vec3& place = Vec3::Zero(), const Vec3& velocity = Vec3::Zero()) {
    const DeformJoints::LimbJoints arm = body.figure.deformJoints.limb(LimbType::Arm, kLeft);
    return scripted(body, 2, [=](double time, LocalPose& pose) {
        pose[0].translation = place + velocity * time;
        pose[arm.joints.middle].rotation =
            fromRotationVector(arm.frames.upper * Vec3::UnitZ() * (0.6 - 0.6 * std::cos(12 * time)));
    });
}

TEST_CASE("in the bind pose the skin stays within 0.1 mm of the model for 100 frames") {
    std::vector<Path> characters{example("arm.fbx")};
    if (hasData()) characters.push_back(data("body/body.glb"));
    for (const Path& character : characters) {
        const BodyPtr body = bodyOf(character);
        float farthest = 0;
        for (const Frame& frame : play(modelOf(body, bindPoseMotion(body->character().skeleton)), 100))
            farthest = std::max(farthest, farthestApart(frame.skin, body->character().surface.points, frame.origin));
        CHECK_MESSAGE(farthest < 1e-4, character);
    }
}

TEST_CASE("the result is the same bit for bit at any thread count") {
    const BodyPtr body = fullestBody();
    const auto model = modelOf(body, hasData() ? motionOf(*body, data("motion/boxing.bvh")) : waving(*body));
    const int usual = omp_get_max_threads();
    omp_set_num_threads(1);
    const Frame alone = play(model, 6).back();
    for (const int threads : {2, 3}) {
        omp_set_num_threads(threads);
        CHECK(play(model, 6).back().skin == alone.skin);
    }
    omp_set_num_threads(usual);
}

TEST_CASE("neither a kilometre from the origin nor steady travel changes the result") {
    const BodyPtr body = fullestBody();
    const Frame home = play(modelOf(body, waving(*body)), 12).back();
    const Frame away = play(modelOf(body, waving(*body, {1000, 0, -1000})), 12).back();
    const Frame running = play(modelOf(body, waving(*body, Vec3::Zero(), {8, 0, 3})), 12).back();
    CHECK((away.origin - home.origin - Vec3(1000, 0, -1000)).norm() < 1e-6);
    CHECK(farthestApart(home.skin, away.skin) < 1e-5);
    CHECK(farthestApart(home.skin, running.skin) < 1e-4);
}

TEST_CASE("more sweeps bring the skin nearer to one result") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    const MotionPtr motion = waving(*body);
    const auto skinAfter = [&](const char* sweeps) {
        return play(modelOf(body, motion, {{"solver.skin_sweeps", sweeps}}), 8).back().skin;
    };
    const std::vector<Vec3f> limit = skinAfter("300");
    const float usual = farthestApart(skinAfter("12"), limit);
    const float more = farthestApart(skinAfter("50"), limit);
    CHECK(usual < 1e-3);
    CHECK(more < usual / 2);
    CHECK(farthestApart(skinAfter("200"), limit) < more / 2);
}

TEST_CASE("every setting of muscles and skin simulates at both ends of its range") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    const MotionPtr motion = waving(*body);
    const Frame usual = play(modelOf(body, motion), 4).back();
    const auto tryEnds = [&](const std::string& key, const ParamSpec& spec) {
        for (const double end : {spec.valid.low, spec.valid.high}) {
            const Frame frame = play(modelOf(body, motion, {{key, spec.format(end)}}), 4).back();
            CHECK_MESSAGE(farthestApart(frame.skin, usual.skin) < 0.1, key, " = ", end);
        }
    };
    for (const auto& [get, set, spec] : muscleParams()) tryEnds("muscles.*." + std::string(spec.key), spec);
    for (const auto& [get, set, spec] : sceneParams())
        if (spec.key.starts_with("skin.")) tryEnds(std::string(spec.key), spec);
}

TEST_CASE("skin.blend=0 is linear skinning") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    const Character& character = body->character();
    const Frame frame = play(modelOf(body, bentElbow(*body, 2), {{"skin.blend", "0"}}), 1).back();
    std::vector<Vec3f> skinned(frame.skin.size(), Vec3f::Zero());
    for (int p = 0; p < count(skinned); ++p)
        for (const auto& [joint, weight] : character.weights[p])
            skinned[p] += weight * (frame.joints[joint] * character.surface.points[p].cast<double>()).cast<float>();
    CHECK(farthestApart(frame.skin, skinned) < 1e-6);
}

TEST_CASE("a setting that is declared to spare the muscles leaves them as they were") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    const MotionPtr motion = waving(*body);
    const auto usual = modelOf(body, motion);
    Scene scene;
    for (const auto& [get, set, spec] : sceneParams())
        if (spec.invalidates > Stage::Muscles)
            scene.actor().set(std::string(spec.key),
                              spec.format(spec.initial == spec.slider.high ? spec.slider.low : spec.slider.high));
    const auto edited = compile(scene, body, motion);
    CHECK(edited->movesMusclesAs(*usual));
    CHECK(!edited->simulatesAs(*usual));
    const auto solved = [](const std::shared_ptr<const Model>& model) {  // before the flesh carries them
        Simulator simulator(model, true);
        for (const int number : {1, 2}) (void)simulator.simulate(number);
        return simulator.simulate(3).muscleSteps->back().resolved;
    };
    CHECK(std::ranges::equal(solved(edited), solved(usual), {}, &TubeSection::centre, &TubeSection::centre));
    CHECK(!modelOf(body, motion, {{"firing.lead", "0"}})->movesMusclesAs(*usual));
}

TEST_CASE("after a muscle is removed the simulation goes on with no pre-roll, near to where a fresh one would be") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    const MotionPtr motion = waving(*body);
    const auto edited = modelOf(
        std::make_shared<const Body>(*body, std::vector<MuscleEdit>{{.name = "biceps_long_head_l", .removed = true}}),
        motion);
    Simulator simulator(modelOf(body, motion));
    for (int number = 1; number <= 7; ++number) (void)simulator.simulate(number);
    const Frame unedited = Simulator(simulator).simulate(8);
    simulator.setModel(edited);
    const Frame next = simulator.simulate(8);
    const Frame fresh = play(edited, 8).back();
    CHECK(!next.startsSegment);
    CHECK(next.sections.size() == fresh.sections.size());
    CHECK(farthestApart(next.skin, fresh.skin) < farthestApart(unedited.skin, fresh.skin) / 2);
}

TEST_CASE("a frame under way takes up an edit at its next step, and a pre-roll does not") {
    Scene scene;
    scene.actor().rig.character = example("arm.fbx");
    scene.actor().set("muscles.*.activation", "0.25");
    const auto before = compile(scene, ignoreWarning);
    scene.actor().set("muscles.*.activation", "0.75");
    const auto after = compile(scene, ignoreWarning, before.get());
    Simulator simulator(before);
    int steps = 0;
    const Simulator::Latest latest = [&] { return ++steps < before->substeps() ? before : after; };
    CHECK(simulator.simulate(1, nullptr, latest).activations[0] == 0.25F);
    const Frame frame = simulator.simulate(2, nullptr, latest);
    CHECK(frame.activations[0] == 0.75F);
    CHECK(!frame.startsSegment);
    CHECK(steps == before->substeps());
}

TEST_CASE("a cut starts the pre-roll again, so that nothing rings after it") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    const MotionPtr held = bentElbow(*body, 2);
    const auto keyAt = [&](int key) {
        return key < 2 ? LocalPose(body->character().skeleton.size()) : held->sample(held->takeAt(0), 0);
    };
    const auto frames = play(modelOf(body, std::make_shared<KeyedMotion>(keyAt, 10, 1 / 24.0, std::vector{0, 2})), 4);
    CHECK(!frames[1].startsSegment);
    CHECK(frames[2].startsSegment);
    CHECK(farthestApart(frames[2].skin, frames[3].skin) < 2e-4);
    CHECK(farthestApart(frames[2].skin, play(modelOf(body, held), 1)[0].skin) < 1e-6);
}

TEST_CASE("a GMRES solve that misses its tolerance stops the simulation, naming muscle and frame") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    Simulator simulator(modelOf(body, waving(*body)));
    for (int number = 1; number <= 4; ++number) (void)simulator.simulate(number);
    CHECK(simulator.tally().gmresIterations > 0);
    CHECK(simulator.tally().worstResidual < 1e-6);
    const MotionPtr motion = waving(*body);
    simulator.setModel(modelOf(body, motion, {{"solver.tolerance", "1e-25"}}));
    const std::string message = errorOf([&] { (void)simulator.simulate(5); });
    CHECK_MENTIONS(message, "frame 5");
    CHECK(std::ranges::any_of(body->muscleNames,
                              [&](const std::string& name) { return message.find(name) != std::string::npos; }));
}

}  // namespace
}  // namespace sinew::test
