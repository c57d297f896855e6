#include <rapidcheck.h>

#include "engine/scene/scene_file.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

const std::vector<std::string> kNames{"biceps_l", "biceps_r", "soleus.L"};

std::string sceneError(const std::string& lines) {
    return errorOf(
        [&] { (void)parseScene("{\"sinew_scene\": 1,\n\"character\": \"a.glb\",\n" + lines + "}", "s.json"); });
}

TEST_CASE("settings take units, patterns and any letter case, and the later wins") {
    Scene scene;
    scene.actor().set("muscles.*.stiffness", "0.1 MPa");
    scene.actor().set("muscles.biceps_*.stiffness", "80kpa");
    scene.actor().set("muscles.biceps_r.stiffness", "90,5");
    scene.actor().set("muscles.soleus.L.activation", "1");
    scene.actor().set("solver.scheme", "Euler");
    const std::vector<MuscleSettings> muscles = scene.actor().muscleSettings(kNames);
    CHECK(muscles[0].stiffness == 80e3);
    CHECK(muscles[1].stiffness == 90.5e3);
    CHECK(muscles[2].stiffness == 100e3);
    CHECK(muscles[0].activation == kAutomatic);
    CHECK(muscles[2].activation == 1);
    CHECK(scene.actor().settings().scheme == TimeScheme::BackwardEuler);
}

TEST_CASE("a wrong setting is refused with a suggestion, and changes nothing") {
    Scene scene;
    CHECK_MENTIONS(errorOf([&] { scene.actor().set("muscles.*.stifness", "1"); }), "Did you mean \"stiffness\"?");
    CHECK_MENTIONS(errorOf([&] { scene.actor().set("skin.blend", "2"); }), "0 to 1");
    CHECK_MENTIONS(errorOf([&] { scene.actor().set("solver.substeps", "2.5"); }), "whole number");
    CHECK_MENTIONS(errorOf([&] { scene.actor().set("preset", "thin"); }), "lean, athletic, heavy");
    CHECK(scene == Scene());
    scene.actor().set("muscles.bicep_l.damping", "1");
    CHECK_MENTIONS(errorOf([&] { (void)scene.actor().muscleSettings(kNames); }), "Did you mean \"biceps_l\"?");
}

TEST_CASE("the presets run from lean to heavy, and athletic is the default") {
    const auto with = [](const char* preset) {
        Scene scene;
        scene.actor().set("preset", preset);
        return scene;
    };
    CHECK(with("lean").actor().settings().fat < with("athletic").actor().settings().fat);
    CHECK(with("heavy").actor().settings().fat > with("athletic").actor().settings().fat);
    for (const auto& param : sceneParams()) CHECK(param.get(with("athletic").actor().settings()) == param.spec.initial);
    for (const auto& param : muscleParams())
        CHECK(param.get(with("athletic").actor().muscleSettings(kNames)[0]) == param.spec.initial);
}

TEST_CASE("a curve passes through its keys and never overshoots them") {
    const Curve curve("36:0 40:1 41:1 48:0.25");
    CHECK(curve(0) == 0);
    CHECK(curve(40) == 1);
    CHECK(curve(40.5) == 1);
    CHECK(curve(99) == 0.25);
    for (int i = 0; i < 40; ++i) CHECK(curve(36 + 0.1 * (i + 1)) > curve(36 + 0.1 * i));
}

TEST_CASE("any scene comes back from its file with the same values, and saves to the same text") {
    CHECK(rc::check([](unsigned seed) {
        Dice dice(seed);
        Scene scene;
        scene.actor().rig.character = "/show/assets/héros \"one\".glb";
        scene.actor().motion = "/show/shots/$take 1.bvh";
        scene.fps = 25 + dice.number();
        scene.startFrame = static_cast<int>(1000 * dice.number());
        scene.actor().shapes["smile"] = dice.number();
        scene.actor().rig.declaredMuscles.push_back({"tail",
                                                     {"a", {dice.number(), 1, 2}},
                                                     {"b", {3, 4, dice.number()}},
                                                     {{"a", {1, 1, 1}}},
                                                     2 + dice.number(),
                                                     1.5,
                                                     {0.2, 0.7},
                                                     true,
                                                     {}});
        const auto pick = [&](const ParamSpec& spec) {
            const double value = mix(spec.slider.low, spec.slider.high, std::abs(dice.number()));
            return spec.format(spec.whole || !spec.choices.empty() ? std::round(value) : value);
        };
        for (const auto& param : muscleParams())
            scene.actor().set(fmt::format("muscles.{}.{}", dice.number() < 0 ? "*" : "biceps_*", param.spec.key),
                              pick(param.spec));
        for (const auto& param : sceneParams())
            if (dice.number() < 0) scene.actor().set(std::string(param.spec.key), pick(param.spec));

        const std::string text = sceneText(scene, "/show/shots/s.json");
        RC_ASSERT(text.find("/show") == std::string::npos);
        Scene back = parseScene(text, "/show/shots/s.json");
        RC_ASSERT(sceneText(back, "/show/shots/s.json") == text);
        back.actor().rig.character = back.actor().rig.character.lexically_normal();
        RC_ASSERT(back.actor().rig == scene.actor().rig && back.actor().motion == scene.actor().motion &&
                  back.actor().shapes == scene.actor().shapes);
        RC_ASSERT(back.fps == scene.fps && back.startFrame == scene.startFrame);
        for (const auto& param : sceneParams())
            RC_ASSERT(param.get(back.actor().settings()) == param.get(scene.actor().settings()));
        const auto before = scene.actor().muscleSettings(kNames);
        const auto after = back.actor().muscleSettings(kNames);
        for (int m = 0; m < count(kNames); ++m)
            for (const auto& param : muscleParams()) RC_ASSERT(param.get(before[m]) == param.get(after[m]));
    }));
}

TEST_CASE("a faulty scene is refused with its line and a suggestion") {
    CHECK_MENTIONS(sceneError(R"("motoin": "b.bvh")"), "s.json:3");
    CHECK_MENTIONS(sceneError(R"("motoin": "b.bvh")"), "Did you mean \"motion\"?");
    CHECK_MENTIONS(sceneError("\"settings\": {\n\"skin.blend\": 7}"), "s.json:4");
    CHECK_MENTIONS(sceneError(R"("fps": "fast")"), "s.json:3");
    CHECK_MENTIONS(sceneError("\"fps\": 24,\n\"fps\": 25"), "s.json:4");
    CHECK_MENTIONS(sceneError("\"fps\" 24"), "s.json:3");
    CHECK_MENTIONS(sceneError("\"shapes\": " + std::string(100000, '[')), "s.json:3");
    CHECK_MENTIONS(errorOf([] { (void)parseScene(R"({"sinew_scene": 3})", "s.json"); }), "newer");
}

}  // namespace
}  // namespace sinew::test
