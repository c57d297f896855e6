#include "app/ui/document.hpp"

#include <utility>

#include "app/examples.hpp"
#include "app/messages.hpp"
#include "engine/content/quadruped.hpp"
#include "engine/formats/cache/cache_reader.hpp"
#include "engine/formats/character_reader.hpp"
#include "engine/formats/face_tracks/face_track.hpp"
#include "engine/scene/face_channel.hpp"
#include "engine/scene/rig_file.hpp"
#include "engine/scene/scene_backup.hpp"
#include "engine/scene/scene_file.hpp"

namespace sinew {
namespace {

bool isMotionFile(const Path& file) { return extensionOf(file) == ".bvh" || isCacheFile(file); }

/// A character that cannot play the last one's clip plays its own, or else the example for its kind.
void chooseMotion(const Model& last, Actor& actor) {
    const Path& file = actor.rig.character;
    const Tetrapod rig = identifyTetrapod(readCharacter(file, [](const std::string&) {}).skeleton);
    const Tetrapod& before = last.body->figure.tetrapod;
    const bool isExample =
        std::ranges::any_of(kExamples, [&](const Example& own) { return motionPath(own.clip) == actor.motion; });
    if (file == last.scene.actor().rig.character ||
        (rig.hasArm() && before.hasArm() && rig.isOnAllFours == before.isOnAllFours))
        return;
    if (!isExample && !rig.isOnAllFours && !before.isOnAllFours) return;
    actor.take.clear();
    actor.jointMap.clear();
    actor.motion = !readAsset(file).takes.empty() ? file
                   : rig.hasArm()                 ? motionPath(rig.isOnAllFours ? "trot" : "range_of_motion")
                                                  : Path();
}

}  // namespace

Document::File::File(Path file, Scene scene) : path(std::move(file)), saved(std::move(scene)), text(textOnDisk(path)) {}

Document::Document(const Scene& scene, Path path)
    : now_{scene, std::make_shared<File>(std::move(path), scene)}, model_(compile(scene, printWarning)) {}

void Document::edit(Scene scene, int gesture) {
    if (scene == now_.scene) return;
    if (gesture == 0 || gesture != gesture_) past_.push_back(now_);
    gesture_ = gesture;
    future_.clear();
    now_.scene = std::move(scene);
}

void Document::set(const std::string& key, const std::string& value, int gesture) {
    Scene scene = now_.scene;
    scene.actor().set(key, value, "Inspector");
    edit(std::move(scene), gesture);
}

void Document::addActor(const Path& file) {
    constexpr double kApart = 1;  // [m]
    Scene scene = now_.scene;
    Actor actor = isRigFile(file) ? readRig(file) : Actor();
    if (actor.rig.character.empty()) actor.rig.character = file;
    const Path& character = actor.rig.character;
    if (!isCacheFile(character) && !readAsset(character).takes.empty()) actor.motion = character;
    if (!readCharacter(character, [](const std::string&) {}).skeleton.empty())
        actor.set("place.x", fmt::format("{} m", kApart * count(scene.actors)));
    scene.addActor(std::move(actor));
    edit(std::move(scene));
}

void Document::open(const Path& file) {
    Scene scene = now_.scene;
    if (isFaceTrack(file)) {
        setTrack(scene.actor().face, file);
        edit(scene);
    } else if (isRigFile(file)) {
        scene.actor() = withShotOf(readRig(file), scene.actor());
        edit(scene);
    } else if (extensionOf(file) == ".json") {
        edit(readScene(file));
        now_.file = std::make_shared<File>(file, now_.scene);
    } else if (isMotionFile(file)) {
        scene.actor().motion = file;
        scene.actor().take.clear();
        scene.actor().jointMap.clear();
        edit(scene);
    } else {  // another character has other muscles and shapes, so only the shot and the maps carry over
        Scene fresh;
        fresh.actor().rig.character = file;
        fresh.actor().motion = scene.actor().motion;
        fresh.actor().take = scene.actor().take;
        fresh.actor().jointMap = scene.actor().jointMap;
        chooseMotion(*model_, fresh.actor());
        fresh.actor().face.track = scene.actor().face.track;
        fresh.actor().face.script = scene.actor().face.script;
        fresh.actor().face.keys = scene.actor().face.keys;
        std::erase_if(fresh.actor().face.keys, [](const auto& keyed) {
            return FaceChannel::parse(keyed.first).kind != FaceChannel::Kind::Unit;
        });
        fresh.actor().face.clips = scene.actor().face.clips;
        fresh.actor().maps = scene.actor().maps;
        for (const Assignment& assignment : scene.actor().assignments())
            if (assignment.key.starts_with("place.")) fresh.actor().set(assignment.key, assignment.value);
        if (scene.actors.size() > 1) fresh.actor().name = scene.actor().label();
        const bool isOther = fresh.actor().rig != scene.actor().rig;
        scene.actor() = fresh.actor();
        edit(scene);
        if (isOther) now_.file = std::make_shared<File>(Path(), scene);
    }
}

void Document::recover(const Scene& scene, const Path& path) {
    edit(scene);
    now_.file = std::make_shared<File>(path, model_->scene);
}

void Document::revert() {
    while (now_.scene != model_->scene && canUndo()) undo();
    future_.clear();
    now_.scene = model_->scene;
}

void Document::cancelLoading() {
    if (loading_.valid()) abandoned_.push_back(std::move(loading_));
    revert();
}

bool Document::losesWorkTo(const Path& file) const { return !isSaved() && !isFaceTrack(file) && !isMotionFile(file); }

bool Document::hasChangedOnDisk(const Path& path) const {
    std::error_code fault;
    return std::filesystem::equivalent(path, now_.file->path, fault) && textOnDisk(path) != now_.file->text;
}

Path Document::save(const Path& path) {
    OutputSet outputs;
    protectInputs(now_.scene, outputs);
    Path backup = saveScene(now_.scene, path, sceneText(now_.file->saved, path), outputs);
    outputs.commit();
    *now_.file = File(path, now_.scene);
    return backup;
}

void Document::travel(std::vector<Version>& from, std::vector<Version>& to) {
    if (from.empty()) return;
    to.push_back(std::exchange(now_, from.back()));
    from.pop_back();
    gesture_ = 0;
}

void Document::update(const Warn& warn) {
    std::erase_if(abandoned_,
                  [](const auto& job) { return job.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
    if (!loading_.valid() && !isCompiled()) {
        loading_ = std::async(std::launch::async, [scene = now_.scene, previous = model_] {
            Loaded loaded;
            loaded.model = compile(
                scene, [&](const std::string& text) { loaded.warnings.push_back(text); }, previous.get());
            return loaded;
        });
    }
    // A change of settings compiles within this wait, and so shows in the same picture.
    if (!loading_.valid() || loading_.wait_for(std::chrono::milliseconds(8)) != std::future_status::ready) return;
    try {
        const Loaded loaded = loading_.get();
        model_ = loaded.model;
        refusedMotion_.clear();
        for (const std::string& warning : loaded.warnings) warn(warning);
    } catch (const std::exception&) {
        refusedMotion_ = now_.scene.actor().motion == model_->scene.actor().motion ? Path() : now_.scene.actor().motion;
        revert();
        throw;
    }
}

}  // namespace sinew
