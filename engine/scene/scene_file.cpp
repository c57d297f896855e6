#include "engine/scene/scene_file.hpp"

#include "engine/core/text.hpp"
#include "engine/scene/face_json.hpp"
#include "engine/scene/map_json.hpp"
#include "engine/scene/migration.hpp"
#include "engine/scene/muscle_json.hpp"

namespace sinew {
namespace {

/// The scene's files, by key.
template <class SceneType>
auto filesOf(SceneType& scene) {
    return std::array{std::pair{"character", &scene.actor().rig.character},
                      std::pair{"skeleton", &scene.actor().rig.skeleton},
                      std::pair{"bones", &scene.actor().rig.bones},
                      std::pair{"muscles", &scene.actor().rig.muscles},
                      std::pair{"render_mesh", &scene.actor().renderMesh},
                      std::pair{"motion", &scene.actor().motion},
                      std::pair{"micro_height", &scene.actor().look.height},
                      std::pair{"micro_mask", &scene.actor().look.mask},
                      std::pair{"micro_curves", &scene.actor().look.curves},
                      std::pair{"colour_texture", &scene.actor().look.colour},
                      std::pair{"normal_texture", &scene.actor().look.normal},
                      std::pair{"displacement", &scene.actor().look.displacement},
                      std::pair{"compressed_wrinkles", &scene.actor().look.compressed},
                      std::pair{"stretched_wrinkles", &scene.actor().look.stretched}};
}

Json settingsJson(const Scene& scene) {
    Scene whole;
    for (const auto& param : sceneParams())
        whole.actor().set(std::string(param.spec.key), param.spec.format(param.spec.initial));
    for (const auto& param : muscleParams())
        whole.actor().set(fmt::format("muscles.*.{}", param.spec.key), param.spec.format(param.spec.initial));
    for (const Assignment& assignment : scene.actor().assignments())
        whole.actor().set(assignment.key, assignment.value);
    Json settings = Json::object();
    for (const Assignment& assignment : whole.actor().assignments()) {
        const Json number = Json::parse(assignment.value, nullptr, false);
        settings[assignment.key] =
            number.is_number() && number.dump() == assignment.value ? number : Json(assignment.value);
    }
    return settings;
}

void readSettings(const JsonValue& settings, int version, Actor& actor) {
    for (const JsonValue& setting : settings.members())
        if (const std::optional<std::string> value =
                version == 1 ? migrateFormat1Setting(setting.key(), setting.textOrNumber()) : setting.textOrNumber())
            actor.set(setting.key(), *value, setting.place());
}

std::vector<Collider> readColliders(const JsonValue& list, const Path& folder) {
    std::vector<Collider> colliders;
    for (const JsonValue& collider : list.elements()) {
        collider.allowOnly({"file"});
        if (collider.at("file").text().empty()) collider.at("file").fail("give a file.");
        colliders.emplace_back().file = pathFrom(folder, collider.at("file").text());
    }
    return colliders;
}

}  // namespace

Scene parseScene(std::string_view text, const Path& path) {
    const JsonDocument document(text, path.string());
    const JsonValue root = document.root();
    const std::optional<JsonValue> version = root.find("sinew_scene");
    if (!version)
        root.fail("is not a Sinew scene: it has no \"sinew_scene\" version. `sinew rig` writes one to start from.");
    const int format = version->whole(1, 1'000'000);
    if (format > kSceneVersion)
        version->fail(fmt::format("this Sinew reads scenes up to version {}. Use a newer one.", kSceneVersion));
    root.allowOnly({"sinew_scene",  "character",    "skeleton",
                    "bones",        "muscles",      "render_mesh",
                    "roles",        "colliders",    "maps",
                    "motion",       "fps",          "start_frame",
                    "shapes",       "face",         "declared_muscles",
                    "muscle_edits", "joint_map",    "micro_height",
                    "micro_mask",   "micro_curves", "colour_texture",
                    "settings",     "take",         "species"});

    const Path folder = linkTarget(path).parent_path();
    Scene scene;
    if (root.at("character").text().empty()) root.at("character").fail("give a file.");
    for (const auto& [key, file] : filesOf(scene))
        if (const auto name = root.find(key); name && !name->text().empty()) *file = pathFrom(folder, name->text());
    if (const auto species = root.find("species")) {
        const std::string name = species->text();
        try {
            scene.actor().rig.setSpecies(name, folder);
        } catch (const Error& error) {
            species->fail(error.what());
        }
    }
    if (const auto take = root.find("take")) scene.actor().take = take->text();
    if (const auto fps = root.find("fps")) {
        scene.fps = parseFrameRate(fps->textOrNumber()).value_or(0);
        if (scene.fps < kFpsRange.low || scene.fps > kFpsRange.high)
            fps->fail(fmt::format("is out of range. Give {} to {}, or a fraction such as \"24000/1001\".",
                                  kFpsRange.low, kFpsRange.high));
    }
    if (const auto start = root.find("start_frame")) scene.startFrame = start->whole(-kFarthestFrame, kFarthestFrame);
    if (const auto shapes = root.find("shapes"))
        for (const JsonValue& shape : shapes->members())
            scene.actor().shapes[shape.key()] = shape.number(kShapeRange.low, kShapeRange.high);
    if (const auto muscles = root.find("declared_muscles"))
        scene.actor().rig.declaredMuscles = readDeclaredMuscles(*muscles);
    if (const auto edits = root.find("muscle_edits")) scene.actor().rig.muscleEdits = readMuscleEdits(*edits);
    if (const auto map = root.find("joint_map"))
        for (const JsonValue& joint : map->members()) scene.actor().jointMap[joint.key()] = joint.text();
    if (const auto face = root.find("face")) scene.actor().face = readFaceScene(*face, folder);
    if (const auto maps = root.find("maps")) scene.actor().maps = readMaps(*maps, folder);
    if (const auto roles = root.find("roles"))
        for (const JsonValue& role : roles->members())
            assignRole(scene.actor().rig.roles, role.key(), role.text(), role.place());
    if (const auto colliders = root.find("colliders")) scene.colliders = readColliders(*colliders, folder);
    if (const auto settings = root.find("settings")) readSettings(*settings, format, scene.actor());
    return scene;
}

Scene readScene(const Path& path) { return parseScene(readText(path, kMostSceneMegabytes), path); }

std::string sceneText(const Scene& scene, const Path& path) {
    // Folders are resolved, since ".." leaves a linked one by its real parent. A linked file keeps its own name.
    const Path folder = std::filesystem::absolute(linkTarget(path)).parent_path();
    const auto spell = [&](const Path& file) {
        return (std::filesystem::relative(std::filesystem::absolute(file).parent_path(), folder) / file.filename())
            .lexically_normal()
            .string();
    };
    Json json{{"sinew_scene", kSceneVersion}};
    for (const auto& [key, file] : filesOf(scene))
        if (!file->empty()) json[key] = spell(*file);
    for (const RoleAssignment& role : scene.actor().rig.roles) json["roles"][role.pattern] = nameOf(role.role);
    for (const Collider& collider : scene.colliders) json["colliders"].push_back({{"file", spell(collider.file)}});
    if (const RigSource& rig = scene.actor().rig; !rig.savedSpecies.empty() || rig.species != SpeciesChoice::Automatic)
        json["species"] =
            rig.savedSpecies.empty() ? kSpeciesChoices[static_cast<int>(rig.species)] : spell(rig.savedSpecies);
    if (!scene.actor().take.empty()) json["take"] = scene.actor().take;
    json["fps"] = scene.fps;
    json["start_frame"] = scene.startFrame;
    json["shapes"] = scene.actor().shapes;
    json["face"] = faceJson(scene.actor().face, spell);
    json["declared_muscles"] = declaredMusclesJson(scene.actor().rig.declaredMuscles);
    if (!scene.actor().rig.muscleEdits.empty()) json["muscle_edits"] = muscleEditsJson(scene.actor().rig.muscleEdits);
    if (!scene.actor().jointMap.empty()) json["joint_map"] = scene.actor().jointMap;
    json["settings"] = settingsJson(scene);
    json["maps"] = mapsJson(scene.actor().maps, spell);
    try {
        return json.dump(2) + "\n";
    } catch (const Json::type_error&) {
        throw Error("{}: cannot be saved: a path or name in it is not UTF-8. Rename that file or part.", path.string());
    }
}

void writeScene(const Scene& scene, const Path& path, OutputSet& outputs) {
    if (extensionOf(path) != ".json") throw Error("{}: a scene's name ends in .json.", path.string());
    const std::string text = sceneText(scene, path);
    if (text.size() > kMostSceneMegabytes * std::size_t{1'000'000})
        throw Error("{}: would be over {} MB, and could not be opened again. Keep its maps in textures.", path.string(),
                    kMostSceneMegabytes);
    writeText(outputs, path, text);
}

void protectInputs(const Scene& scene, OutputSet& outputs) {
    for (const auto& [key, file] : filesOf(scene)) outputs.protect(*file);
    for (const Collider& collider : scene.colliders) outputs.protect(collider.file);
    for (const Path& file : {scene.actor().face.track, scene.actor().face.script, scene.actor().face.landmarks,
                             scene.actor().rig.savedSpecies})
        outputs.protect(file);
    for (const std::vector<MapLayer>& layers : scene.actor().maps)
        for (const MapLayer& layer : layers) outputs.protect(layer.texture.empty() ? layer.selection : layer.texture);
}

}  // namespace sinew
