#include "engine/scene/actor_json.hpp"

#include "engine/core/text.hpp"
#include "engine/scene/face_json.hpp"
#include "engine/scene/fix_json.hpp"
#include "engine/scene/map_json.hpp"
#include "engine/scene/migration.hpp"
#include "engine/scene/muscle_json.hpp"

namespace sinew {
namespace {

/// The actor's files, by key.
template <class ActorType>
auto filesOf(ActorType& actor) {
    return std::array{std::pair{"character", &actor.rig.character},
                      std::pair{"skeleton", &actor.rig.skeleton},
                      std::pair{"bones", &actor.rig.bones},
                      std::pair{"muscles", &actor.rig.muscles},
                      std::pair{"render_mesh", &actor.renderMesh},
                      std::pair{"motion", &actor.motion},
                      std::pair{"groom", &actor.rig.groom},
                      std::pair{"micro_height", &actor.look.height},
                      std::pair{"micro_mask", &actor.look.mask},
                      std::pair{"micro_curves", &actor.look.curves},
                      std::pair{"colour_texture", &actor.look.colour},
                      std::pair{"normal_texture", &actor.look.normal},
                      std::pair{"displacement", &actor.look.displacement},
                      std::pair{"compressed_wrinkles", &actor.look.compressed},
                      std::pair{"stretched_wrinkles", &actor.look.stretched}};
}

Json settingsJson(std::span<const Assignment> assignments) {
    Json settings = Json::object();
    for (const Assignment& assignment : assignments) {
        const Json number = Json::parse(assignment.value, nullptr, false);
        settings[assignment.key] =
            number.is_number() && number.dump() == assignment.value ? number : Json(assignment.value);
    }
    return settings;
}

std::vector<Assignment> everySetting(const Actor& actor) {
    Actor whole;
    for (const auto& param : sceneParams())
        whole.set(std::string(param.spec.key), param.spec.format(param.spec.initial));
    for (const auto& param : muscleParams())
        whole.set(fmt::format("muscles.*.{}", param.spec.key), param.spec.format(param.spec.initial));
    for (const Assignment& assignment : actor.assignments()) whole.set(assignment.key, assignment.value);
    return whole.assignments();
}

/// A later setting wins, so all from the first that is out of the rig's order are the shot's own.
Json ownSettingsJson(const Actor& actor) {
    const std::vector<Assignment>& rigs = actor.inherited[0].assignments();
    auto own = actor.assignments().begin();
    for (const Assignment& assignment : rigs)
        if (own != actor.assignments().end() && *own == assignment) ++own;
    Json settings = settingsJson({own, actor.assignments().end()});
    for (const Assignment& assignment : rigs)
        if (std::ranges::count(actor.assignments(), assignment.key, &Assignment::key) == 0)
            settings[assignment.key] = nullptr;
    return settings;
}

/// All but the settings.
Json partsJson(const Actor& actor, const PathSpelling& spell) {
    const RigSource& rig = actor.rig;
    Json json = Json::object();
    if (!actor.name.empty()) json["name"] = actor.name;
    for (const auto& [key, file] : filesOf(actor))
        if (!file->empty()) json[key] = spell(*file);
    for (const RoleAssignment& role : rig.roles) json["roles"][role.pattern] = nameOf(role.role);
    if (!rig.savedSpecies.empty() || rig.species != SpeciesChoice::Automatic)
        json["species"] =
            rig.savedSpecies.empty() ? kSpeciesChoices[static_cast<int>(rig.species)] : spell(rig.savedSpecies);
    if (!actor.take.empty()) json["take"] = actor.take;
    json["shapes"] = actor.shapes;
    json["face"] = faceJson(actor.face, spell);
    json["declared_muscles"] = declaredMusclesJson(rig.declaredMuscles);
    if (!rig.muscleEdits.empty()) json["muscle_edits"] = muscleEditsJson(rig.muscleEdits);
    if (!actor.jointMap.empty()) json["joint_map"] = actor.jointMap;
    json["settings"] = Json::object();
    json["maps"] = mapsJson(actor.maps, spell);
    for (const Fix& fix : actor.fixes) json["fixes"][fix.name] = fixJson(fix);
    return json;
}

/// The members of `own` that differ from those of `base`, and null for those that it lacks.
Json changedMembers(const Json& own, const Json& base) {
    Json changed = Json::object();
    for (const auto& item : own.items())
        if (!base.contains(item.key()) || base[item.key()] != item.value()) changed[item.key()] = item.value();
    for (const auto& item : base.items())
        if (!own.contains(item.key())) changed[item.key()] = nullptr;
    return changed;
}

/// A key that is given takes the place of what the actor has, and null leaves nothing there.
template <class Value, class Read>
void replaceFrom(const JsonValue& json, const std::string& key, Value& value, const Read& read) {
    if (const std::optional<JsonValue> given = json.find(key)) {
        value = Value();
        if (!given->json().is_null()) read(*given);
    }
}

void readFaceOver(const JsonValue& json, const Path& folder, FaceScene& face) {
    if (face == FaceScene()) return void(face = readFaceScene(json, folder));
    Json merged = faceJson(face, [](const Path& file) { return std::filesystem::absolute(file).string(); });
    for (const JsonValue& member : json.members()) {
        merged[member.key()] = member.json();
        if (member.json().is_null()) merged.erase(member.key());
    }
    face = readFaceScene(JsonDocument(merged.dump(), json.place() + ", over its rig's face").root(), folder);
}

void readRigSource(const JsonValue& json, const Path& folder, RigSource& rig) {
    if (const auto species = json.find("species")) {
        const std::string name = species->json().is_null() ? kSpeciesChoices[0] : species->text();
        try {
            rig.setSpecies(name, folder);
        } catch (const Error& error) {
            species->fail(error.what());
        }
    }
    replaceFrom(json, "declared_muscles", rig.declaredMuscles,
                [&](const JsonValue& list) { rig.declaredMuscles = readDeclaredMuscles(list); });
    replaceFrom(json, "muscle_edits", rig.muscleEdits,
                [&](const JsonValue& list) { rig.muscleEdits = readMuscleEdits(list); });
    replaceFrom(json, "roles", rig.roles, [&](const JsonValue& roles) {
        for (const JsonValue& role : roles.members()) assignRole(rig.roles, role.key(), role.text(), role.place());
    });
}

void readFixes(const JsonValue& json, std::vector<Fix>& fixes) {
    for (const JsonValue& member : json.members()) {
        const auto twin = std::ranges::find(fixes, member.key(), &Fix::name);
        if (member.json().is_null() && twin != fixes.end())
            fixes.erase(twin);
        else if (!member.json().is_null())
            (twin != fixes.end() ? *twin : fixes.emplace_back()) = readFix(member);
    }
}

void readSettings(const JsonValue& settings, int version, Actor& actor) {
    for (const JsonValue& setting : settings.members()) {
        if (setting.json().is_null() && !actor.inherited.empty())
            actor.unsetKey(setting.key());
        else if (const std::optional<std::string> value =
                     version == 1 ? migrateFormat1Setting(setting.key(), setting.textOrNumber())
                                  : setting.textOrNumber())
            actor.set(setting.key(), *value, setting.place());
    }
}

}  // namespace

PathSpelling spellingFor(const Path& path) {
    // Folders are resolved, since ".." leaves a linked one by its real parent. A linked file keeps its own name.
    return [folder = std::filesystem::absolute(linkTarget(path)).parent_path()](const Path& file) {
        return (std::filesystem::relative(std::filesystem::absolute(file).parent_path(), folder) / file.filename())
            .lexically_normal()
            .string();
    };
}

std::vector<std::string> actorKeys() {
    std::vector<std::string> keys{"name",         "roles",     "maps",     "shapes", "face",    "declared_muscles",
                                  "muscle_edits", "joint_map", "settings", "take",   "species", "fixes"};
    const Actor any;
    for (const auto& [key, file] : filesOf(any)) keys.emplace_back(key);
    return keys;
}

void readActor(const JsonValue& json, const Path& folder, int version, Actor& actor) {
    for (const auto& entry : filesOf(actor))
        replaceFrom(json, entry.first, *entry.second, [&](const JsonValue& name) {
            if (!name.text().empty()) *entry.second = pathFrom(folder, name.text());
        });
    if (actor.rig.character.empty()) json.at("character").fail("give a file.");
    readRigSource(json, folder, actor.rig);
    if (const auto name = json.find("name")) actor.name = name->text();
    if (const auto take = json.find("take")) actor.take = take->text();
    replaceFrom(json, "shapes", actor.shapes, [&](const JsonValue& shapes) {
        for (const JsonValue& shape : shapes.members())
            actor.shapes[shape.key()] = shape.number(kShapeRange.low, kShapeRange.high);
    });
    if (const auto map = json.find("joint_map"))
        for (const JsonValue& joint : map->members()) actor.jointMap[joint.key()] = joint.text();
    if (const auto face = json.find("face")) readFaceOver(*face, folder, actor.face);
    if (const auto maps = json.find("maps")) {
        maps->allowOnly(skinMapNames());
        for (int m = 0; m < std::ssize(kSkinMaps); ++m)
            replaceFrom(*maps, std::string(kSkinMaps[m].name), actor.maps[m],
                        [&](const JsonValue& layers) { actor.maps[m] = readMapLayers(layers, m, folder); });
    }
    if (const auto fixes = json.find("fixes")) readFixes(*fixes, actor.fixes);
    if (const auto settings = json.find("settings")) readSettings(*settings, version, actor);
}

Json actorJson(const Actor& actor, const PathSpelling& spell) {
    Json own = partsJson(actor, spell);
    if (actor.inherited.empty()) {
        own["settings"] = settingsJson(everySetting(actor));
        return own;
    }
    const Json base = partsJson(actor.inherited[0], spell);
    Json json{{"rig", spell(actor.rigFile)}};
    json.update(changedMembers(own, base));
    for (const char* key : {"face", "maps", "fixes"})
        if (json.contains(key))
            json[key] = changedMembers(own.value(key, Json::object()), base.value(key, Json::object()));
    json["settings"] = ownSettingsJson(actor);
    return json;
}

std::string documentText(const Json& json, const Path& path) {
    std::string text;
    try {
        text = json.dump(2) + "\n";
    } catch (const Json::type_error&) {
        throw Error("{}: cannot be saved: a path or name in it is not UTF-8. Rename that file or part.", path.string());
    }
    if (text.size() > kMostSceneMegabytes * std::size_t{1'000'000})
        throw Error("{}: would be over {} MB, and could not be opened again. Keep its maps in textures.", path.string(),
                    kMostSceneMegabytes);
    return text;
}

std::vector<Path> inputsOf(const Actor& actor) {
    std::vector<Path> files{actor.face.track, actor.face.script, actor.face.landmarks, actor.rig.savedSpecies};
    for (const auto& [key, file] : filesOf(actor)) files.push_back(*file);
    for (const std::vector<MapLayer>& layers : actor.maps)
        for (const MapLayer& layer : layers) files.push_back(layer.texture.empty() ? layer.selection : layer.texture);
    return files;
}

}  // namespace sinew
