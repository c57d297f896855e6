#include "engine/scene/rig_file.hpp"

#include "engine/scene/actor_json.hpp"

namespace sinew {
namespace {

constexpr int kRigVersion = 1;

bool isOfShot(const Assignment& assignment) {
    const std::string& key = assignment.key;
    return key.starts_with("place.") || key.starts_with("motion.") || key.starts_with("wind.") ||
           key.ends_with(".keys") || key.ends_with(".boost") || keyedSpecOf(assignment) != nullptr;
}

bool isFaded(const MapLayer& layer) { return !layer.keys.empty(); }
bool isOnFrames(const Fix& fix) { return !fix.keys.empty(); }

}  // namespace

bool isRigFile(const Path& path) {
    return extensionOf(path) == ".json" &&
           JsonDocument(readText(path, kMostSceneMegabytes), path.string()).root().find("sinew_rig");
}

Actor parseRig(std::string_view text, const Path& path) {
    const JsonDocument document(text, path.string());
    const JsonValue root = document.root();
    const std::optional<JsonValue> version = root.find("sinew_rig");
    if (!version) root.fail("is not a Sinew rig: it has no \"sinew_rig\" version. `sinew rig --save-rig` writes one.");
    if (version->whole(1, 1'000'000) > kRigVersion)
        version->fail(fmt::format("this Sinew reads rigs up to version {}. Use a newer one.", kRigVersion));
    std::vector<std::string> keys = actorKeys();
    keys.emplace_back("sinew_rig");
    root.allowOnly(keys);
    Actor actor;
    readActor(root, linkTarget(path).parent_path(), kSceneVersion, actor);
    actor.inherited = {actor};
    actor.rigFile = path;
    return actor;
}

Actor readRig(const Path& path) { return parseRig(readText(path, kMostSceneMegabytes), path); }

Actor withShotOf(Actor tuning, const Actor& shot) {
    tuning.name = shot.name;
    tuning.motion = shot.motion;
    tuning.take = shot.take;
    tuning.jointMap = shot.jointMap;
    tuning.face.track = shot.face.track;
    tuning.face.script = shot.face.script;
    tuning.face.units = shot.face.units;
    tuning.face.expressions = shot.face.expressions;
    tuning.face.clips = shot.face.clips;
    tuning.face.keys = shot.face.keys;
    for (std::size_t m = 0; m < kSkinMaps.size(); ++m) {
        std::erase_if(tuning.maps[m], isFaded);
        std::ranges::copy_if(shot.maps[m], std::back_inserter(tuning.maps[m]), isFaded);
    }
    std::erase_if(tuning.fixes, isOnFrames);
    for (const Fix& fix : shot.fixes)
        if (isOnFrames(fix)) tuning.addFix(fix);
    for (const Assignment& assignment : shot.assignments())
        if (isOfShot(assignment)) tuning.set(assignment.key, assignment.value, assignment.place.text);
    return tuning;
}

std::string rigText(const Actor& actor, const Path& path) {
    if (extensionOf(path) != ".json") throw Error("{}: a rig's name ends in .json.", path.string());
    Actor tuning = withShotOf(actor, {});
    for (const Assignment& assignment : actor.assignments()) {
        if (!isOfShot(assignment)) continue;
        tuning.unsetKey(assignment.key);
        // A setting that this shot keys keeps the value that its rig gave it.
        for (const Actor& rig : actor.inherited)
            if (const auto own = std::ranges::find(rig.assignments(), assignment.key, &Assignment::key);
                own != rig.assignments().end())
                tuning.set(own->key, own->value);
    }
    tuning.inherited.clear();
    Json json{{"sinew_rig", kRigVersion}};
    json.update(actorJson(tuning, spellingFor(path)));
    return documentText(json, path);
}

}  // namespace sinew
