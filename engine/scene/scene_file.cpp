#include "engine/scene/scene_file.hpp"

#include "engine/core/text.hpp"
#include "engine/scene/actor_json.hpp"
#include "engine/scene/json_numbers.hpp"
#include "engine/scene/rig_file.hpp"

namespace sinew {
namespace {

Collider readSceneProp(const JsonValue& json, const Path& folder) {
    json.allowOnly({"file", "position", "turn", "scale", "joint", "actor"});
    if (json.at("file").text().empty()) json.at("file").fail("give a file.");
    Collider prop{pathFrom(folder, json.at("file").text())};
    if (const auto position = json.find("position")) prop.position = readNumbers<3>(*position, -1e4, 1e4);
    if (const auto turn = json.find("turn")) prop.turn = readNumbers<3>(*turn, -360, 360);
    if (const auto scale = json.find("scale")) prop.scale = scale->number(1e-3, 1e3);
    if (const auto joint = json.find("joint")) prop.joint = joint->text();
    if (const auto actor = json.find("actor")) prop.actor = actor->text();
    return prop;
}

Json propJson(const Collider& prop, const PathSpelling& spell) {
    const Collider plain;
    Json json{{"file", spell(prop.file)}};
    if (prop.position != plain.position) json["position"] = prop.position;
    if (prop.turn != plain.turn) json["turn"] = prop.turn;
    if (prop.scale != plain.scale) json["scale"] = prop.scale;
    if (!prop.joint.empty()) json["joint"] = prop.joint;
    if (!prop.actor.empty()) json["actor"] = prop.actor;
    return json;
}

/// `keys` are those that may stand beside the actor's own.
Actor readSceneActor(const JsonValue& json, const Path& folder, int version, std::vector<std::string> keys) {
    std::ranges::copy(actorKeys(), std::back_inserter(keys));
    keys.emplace_back("rig");
    json.allowOnly(keys);
    const std::optional<JsonValue> rig = json.find("rig");
    Actor actor = rig ? readRig(pathFrom(folder, rig->text())) : Actor();
    readActor(json, folder, version, actor);
    return actor;
}

}  // namespace

Scene parseScene(std::string_view text, const Path& path) {
    const JsonDocument document(text, path.string());
    const JsonValue root = document.root();
    const std::optional<JsonValue> version = root.find("sinew_scene");
    if (!version && root.find("sinew_rig")) root.fail("is a rig, and not a scene. Give it to --rig.");
    if (!version)
        root.fail("is not a Sinew scene: it has no \"sinew_scene\" version. `sinew rig` writes one to start from.");
    const int format = version->whole(1, 1'000'000);
    if (format > kSceneVersion)
        version->fail(fmt::format("this Sinew reads scenes up to version {}. Use a newer one.", kSceneVersion));

    const Path folder = linkTarget(path).parent_path();
    Scene scene;
    scene.actor() =
        readSceneActor(root, folder, format, {"sinew_scene", "colliders", "fps", "start_frame", "camera", "actors"});
    if (const auto others = root.find("actors")) {
        for (const JsonValue& other : others->elements()) {
            if (count(scene.actors) == kMostActors)
                other.fail(fmt::format("a scene holds {} actors at most. Split the shot.", kMostActors));
            Actor actor = readSceneActor(other, folder, format, {});
            if (scene.findActor(actor.label()) >= 0)
                other.fail(fmt::format(R"(another actor is called "{}". Give this one a "name" of its own.)",
                                       excerpt(actor.label())));
            scene.actors.push_back(std::move(actor));
        }
    }
    if (const auto fps = root.find("fps")) {
        scene.fps = parseFrameRate(fps->textOrNumber()).value_or(0);
        if (scene.fps < kFpsRange.low || scene.fps > kFpsRange.high)
            fps->fail(fmt::format("is out of range. Give {} to {}, or a fraction such as \"24000/1001\".",
                                  kFpsRange.low, kFpsRange.high));
    }
    if (const auto start = root.find("start_frame")) scene.startFrame = start->whole(-kFarthestFrame, kFarthestFrame);
    if (const auto camera = root.find("camera"); camera && !camera->text().empty())
        scene.camera = pathFrom(folder, camera->text());
    if (const auto props = root.find("colliders"))
        for (const JsonValue& prop : props->elements()) scene.colliders.push_back(readSceneProp(prop, folder));
    return scene;
}

Scene readScene(const Path& path) { return parseScene(readText(path, kMostSceneMegabytes), path); }

std::string sceneText(const Scene& scene, const Path& path) {
    const PathSpelling spell = spellingFor(path);
    Json json{{"sinew_scene", kSceneVersion}, {"fps", scene.fps}, {"start_frame", scene.startFrame}};
    if (!scene.camera.empty()) json["camera"] = spell(scene.camera);
    for (const Collider& prop : scene.colliders) json["colliders"].push_back(propJson(prop, spell));
    json.update(actorJson(scene.actors[0], spell));
    for (const Actor& actor : std::span(scene.actors).subspan(1)) json["actors"].push_back(actorJson(actor, spell));
    return documentText(json, path);
}

void writeScene(const Scene& scene, const Path& path, OutputSet& outputs) {
    if (extensionOf(path) != ".json") throw Error("{}: a scene's name ends in .json.", path.string());
    writeText(outputs, path, sceneText(scene, path));
}

void protectInputs(const Scene& scene, OutputSet& outputs, const Path& replaced) {
    outputs.protect(scene.camera);
    for (const Collider& collider : scene.colliders) outputs.protect(collider.file);
    for (const Actor& actor : scene.actors) {
        for (const Path& file : inputsOf(actor)) outputs.protect(file);
        if (std::error_code fault; !std::filesystem::equivalent(actor.rigFile, replaced, fault))
            outputs.protect(actor.rigFile);
    }
}

}  // namespace sinew
