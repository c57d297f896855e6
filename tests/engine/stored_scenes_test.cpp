#include "engine/core/json_document.hpp"
#include "engine/rigging/body.hpp"
#include "engine/runtime/simulator.hpp"
#include "engine/scene/scene_file.hpp"
#include "tests/support/support.hpp"

namespace sinew {

std::string_view format1Asset();

namespace test {
namespace {

Scene sceneInFormat(int format, const Json& settings) {
    return parseScene(Json{{"sinew_scene", format}, {"character", "a.glb"}, {"settings", settings}}.dump(), "s.json");
}

void checkHasTodaysDefaults(const Scene& scene) {
    for (const auto& param : sceneParams())
        CHECK_MESSAGE(param.get(scene.actor().settings()) == doctest::Approx(param.spec.initial), param.spec.key);
    const MuscleSettings muscle = scene.actor().muscleSettings(std::vector<std::string>{"biceps"})[0];
    for (const auto& param : muscleParams())
        CHECK_MESSAGE(param.get(muscle) == doctest::Approx(param.spec.initial), param.spec.key);
}

TEST_CASE("a format 1 scene takes today's defaults in place of its own, and keeps what was chosen") {
    const Json released = Json::parse(format1Asset());
    checkHasTodaysDefaults(sceneInFormat(1, released));
    checkHasTodaysDefaults(sceneInFormat(1, {{"muscles.*.stiffness", "0.06 MPa"}, {"skin.jiggle", 0.15}}));
    checkHasTodaysDefaults(sceneInFormat(1, {{"muscles.biceps.damping", 0.9}, {"muscles.*.damping", 0.2}}));
    CHECK(sceneInFormat(1, {{"skin.jiggle", 0.4}}).actor().settings().skinJiggle == 0.4);
    CHECK(sceneInFormat(2, {{"skin.jiggle", 0.15}}).actor().settings().skinJiggle == 0.15);
}

TEST_CASE("roles and colliders come back from a scene's file, in order, and colliders are not written over") {
    const Scratch scratch;
    Scene scene;
    scene.actor().rig.character = scratch / "a.glb";
    assignRole(scene.actor().rig.roles, "shirt", "cloth", "");
    assignRole(scene.actor().rig.roles, "*", "ignore", "");
    assignRole(scene.actor().rig.roles, "body#2", "skin", "");
    scene.colliders.emplace_back().file = scratch.write("seat.json", "kept");
    const Scene back = parseScene(sceneText(scene, scratch / "s.json"), scratch / "s.json");
    CHECK(back.actor().rig.roles == scene.actor().rig.roles);
    CHECK(back.colliders == scene.colliders);

    OutputSet outputs;
    protectInputs(back, outputs);
    CHECK_MENTIONS(errorOf([&] { writeScene(back, scratch / "seat.json", outputs); }), "seat.json");

    for (const char* fault :
         {R"("roles": {"shirt": "silk"})", R"("colliders": [{"fiel": "a.obj"}])", R"("colliders": ["a.obj"])"})
        CHECK_MENTIONS(errorOf([&] {
                           (void)parseScene(fmt::format("{{\"sinew_scene\": 2, \"character\": \"a.glb\",\n{}}}", fault),
                                            "s.json");
                       }),
                       "s.json:2");
}

DATA_TEST_CASE("every scene of a release opens whole, and simulates") {
    const Json defaults = Json::parse(format1Asset());
    int opened = 0;
    for (const auto& entry : std::filesystem::directory_iterator(data("released"))) {
        if (entry.path().extension() != ".json") continue;
        INFO(entry.path().string());
        const Scene scene = readScene(entry.path());
        const Json before = Json::parse(std::ifstream(entry.path()));
        const Json after = Json::parse(sceneText(scene, entry.path()));
        for (const auto& item : before.items())
            if (item.key() != "sinew_scene" && item.key() != "settings")
                CHECK_MESSAGE((after.at(item.key()) == item.value()), item.key());
        for (const auto& item : before["settings"].items()) {
            const Json& value = item.value();
            if (defaults.value(item.key(), "") != (value.is_string() ? value.get<std::string>() : value.dump()))
                CHECK_MESSAGE((after["settings"].at(item.key()) == value), item.key());
        }
        const auto model = compile(scene, ignoreWarning);
        CHECK(Simulator(model).simulate(scene.startFrame).skin.size() ==
              model->body->character().surface.points.size());
        ++opened;
    }
    CHECK(opened >= 4);
    checkHasTodaysDefaults(readScene(data("released/default_body.json")));
}

}  // namespace
}  // namespace test
}  // namespace sinew
