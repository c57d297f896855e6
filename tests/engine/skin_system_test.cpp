#include "tests/support/clip_measures.hpp"
#include "tests/support/flesh_cases.hpp"
#include "tests/support/shots.hpp"
#include "tests/support/skin_measures.hpp"

namespace sinew::test {
namespace {

DATA_TEST_CASE("in a harsh pose the skin keeps its volume, spreads its stretch, parts its creases and comes to rest") {
    for (const std::string name : {"body/body.glb", "body/body.fbx"}) {
        INFO(name);
        const BodyPtr body = bodyOf(data(name));
        const Figure& figure = body->figure;
        const std::vector<Frame> frames = play(modelOf(body, harshPose(*body)), 48);
        const Frame& frame = frames.back();
        CHECK(volumeOf(figure, frame.skin) == near(volumeOf(figure, figure.character.surface.points), 0.01));
        CHECK(edgeStretch(figure, frame.skin, 0.999) < 2);
        CHECK(deepestOverlap(*body, frame).depth < 0.003);
        CHECK(farthestApart(frames[0].skin, frames[1].skin) < 1e-3);  // the pre-roll has settled it
        CHECK(farthestApart(frames[46].skin, frame.skin) < 2e-4);
        CHECK(thinnestForearm(figure, play(modelOf(body, twistedWrist(*body, 120 * kDegree)), 6).back().skin) > 0.9);
    }
}

DATA_TEST_CASE("but for wobble and contact, the skin takes no step of 5 mm in a cartwheel, and turns no patch over") {
    const BodyPtr body = bodyOf(data("body/body.glb"));
    Scene scene;
    scene.fps = 72;
    for (const auto& [key, value] :
         Assignments{{"solver.substeps", "1"}, {"skin.jiggle", "0"}, {"skin.creases", "off"}, {"skin.floor", "off"}})
        scene.actor().set(key, value);
    const auto model = compile(scene, body, motionOf(*body, data("motion/mass_cartwheel.bvh")));
    MotionFaults faults(body->figure);
    for (const Frame& frame : play(model, model->shot().last))
        faults.add(frame, threeWays(body->character(), frame)[0], frame.skin);
    CHECK(faults.worstPop < 0.005);
    CHECK(faults.mostFlips <= 3);
}

TEST_CASE("firing muscles show their shape through the skin, and relaxed ones do not") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    const auto reliefAt = [&](const char* activation) {
        const auto skinWith = [&](const char* definition) {
            return play(modelOf(body, holding(*body, {}),
                                {{"muscles.*.activation", activation}, {"skin.definition", definition}}),
                        1)[0]
                .skin;
        };
        return farthestApart(skinWith("0"), skinWith("1"));
    };
    CHECK(reliefAt("1") > 0.002);
    CHECK(reliefAt("0") == 0);
}

TEST_CASE("without crease contact a bent elbow passes through itself") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    const auto depthWith = [&](const char* creases) {
        const Frame frame = play(modelOf(body, bentElbow(*body, 135 * kDegree), {{"skin.creases", creases}}), 4).back();
        return deepestOverlap(*body, frame).depth;
    };
    CHECK(depthWith("on") < 0.002);
    CHECK(depthWith("off") > 0.003);
}

DATA_TEST_CASE("a bent elbow and knee hold out the skin that is stretched over them") {
    const BodyPtr body = bodyOf(data("body/body.glb"));
    const auto heightsWith = [&](const MotionPtr& pose, const char* contact) {
        const auto model = modelOf(body, pose, {{"skin.bone_contact", contact}, {"skin.definition", "0"}});
        const Frame frame = play(model, 4).back();
        std::vector<TriangleTree> bones;
        for (const char* name : {"ulna_r", "humerus_r", "patella_l", "femur_l"}) {
            const auto bone = std::ranges::find(body->anatomy.bones, name, &Bone::name);
            TriangleMesh mesh = bone->mesh;
            for (Vec3f& point : mesh.points)
                point = (frame.bones[bone - body->anatomy.bones.begin()] * point.cast<double>()).cast<float>();
            bones.emplace_back(mesh);
        }
        const std::vector<Triangle>& triangles = body->figure.skin.mesh().triangles;
        const std::vector<float> restAreas = pointAreas(body->character().surface.points, triangles);
        const std::vector<float> areas = pointAreas(frame.skin, triangles);
        float lowest = 1;
        for (int p = 0; p < count(frame.skin); ++p)
            if (areas[p] > 1.3F * restAreas[p])
                for (const TriangleTree& bone : bones) lowest = std::min(lowest, bone.nearest(frame.skin[p]).distance);
        return lowest;
    };
    CHECK(heightsWith(harshPose(*body), "1") > 0);
    // The kneecap stands proudest at a right angle, and sinks in any deeper bend.
    const MotionPtr kneeling = holding(*body, {hingeAt(*body, LimbType::Leg, kLeft, 90 * kDegree)});
    const float with = heightsWith(kneeling, "1");
    const float without = heightsWith(kneeling, "0");
    MESSAGE("skin stands ", 1e3 * with, " mm off the bones with contact, and ", 1e3 * without, " without");
    CHECK(with > 0);
    CHECK(with > without + 0.001);
}

DATA_TEST_CASE("the stretched side of a dancer's chest is not drawn in through the ribs") {
    const BodyPtr body = bodyOf(data("figures/fighter.fbx"));
    const Frame frame = Simulator(modelOf(body, motionOf(*body, clipFile("cmu_dance")))).simulate(40);
    TriangleTree skin = body->figure.skin;
    skin.move(frame.skin);
    int points = 0;
    int bare = 0;
    for (int b = 0; b < count(body->anatomy.bones); ++b) {
        if (!body->anatomy.bones[b].name.starts_with("rib_")) continue;
        for (const Vec3f& point : body->anatomy.bones[b].mesh.points)
            bare += skin.encloses((frame.bones[b] * point.cast<double>()).cast<float>()) ? 0 : 1;
        points += count(body->anatomy.bones[b].mesh.points);
    }
    MESSAGE(bare, " of ", points, " points of rib stand outside the skin");
    CHECK(bare < 0.02 * points);
}

TEST_CASE("fat hides a muscle's bulge") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    const auto bulgeUnder = [&](double fat) {
        const auto skinAt = [&](const char* activation) {
            Scene scene;
            scene.actor().maps[kFatMap].emplace_back().value = fat;
            scene.actor().set("muscles.biceps_*.activation", activation);
            return play(compile(scene, body, bentElbow(*body, 0)), 2).back().skin;
        };
        return farthestApart(skinAt("0"), skinAt("1"));
    };
    CHECK(bulgeUnder(6) < bulgeUnder(0.5) / 2);
}

TEST_CASE("a loop repeats itself") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    const MotionPtr loop = scripted(*body, 21, [&](double time, LocalPose& pose) {
        const auto [elbow, turn] = hingeAt(*body, LimbType::Arm, kLeft, 1.1 - 1.1 * std::cos(2 * kPi * time));
        pose[elbow].rotation = turn;
    });
    const std::vector<Frame> frames = play(modelOf(body, loop), 480);
    for (int phase = 0; phase < 24; ++phase)
        CHECK(farthestApart(frames[72 + phase].skin, frames[456 + phase].skin) < 1e-4);
}

TEST_CASE("holes, fins, slivers and loose pieces give finite skin, and the loose pieces follow the animation") {
    Character character = bodyOf(example("arm.fbx"))->character();
    TriangleMesh& surface = character.surface;
    const int elbow = count(surface.triangles) * 46 / 100;
    const Triangle near = surface.triangles[elbow];
    surface.triangles[elbow + 40] = {near[0], near[0], near[1]};
    surface.triangles[elbow + 41] = near;
    surface.triangles[elbow + 42] = {near[0], near[2], near[1]};
    surface.triangles[elbow + 43] = {near[0], near[1], near[2] + 70};
    surface.points[near[1] + 5] = surface.points[near[1] + 6];
    const int loose = count(surface.points);
    surface.triangles[elbow + 44] = {loose, loose + 1, loose + 2};
    const int beneath = surface.triangles[count(surface.triangles) * 65 / 100][0];
    const std::vector<Influence> influences(character.weights[beneath].begin(), character.weights[beneath].end());
    for (int k = 0; k < 3; ++k) {
        surface.points.emplace_back(surface.points[beneath] + 0.003F * Vec3f::Unit(k));
        character.weights.push(influences);
    }
    const BodyPtr body = std::make_shared<const Body>(Figure(character), bodyOf(example("arm.fbx"))->anatomy);
    const auto model = modelOf(body, bentElbow(*body, 2.3));
    const Frame frame = play(model, 4).back();
    for (const Strain& strain : model->surface->tension.pointStrains(frame.skin)) REQUIRE(strain.allFinite());
    CHECK(boundsOf(frame.skin).sizes().norm() < 1);
    CHECK((frame.skin[loose] - threeWays(body->character(), frame)[0][loose]).norm() < 1e-6);
}

}  // namespace
}  // namespace sinew::test
