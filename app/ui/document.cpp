#include "app/ui/document.hpp"

#include "app/cli/console.hpp"
#include "engine/scene/scene_file.hpp"

namespace sinew {

Document::Document(const Scene& scene, Path path)
    : now_{scene, std::make_shared<File>(File{std::move(path), scene})}, model_(compile(scene, printWarning)) {}

void Document::edit(Scene scene, int gesture) {
    if (scene == now_.scene) return;
    if (gesture == 0 || gesture != gesture_) past_.push_back(now_);
    gesture_ = gesture;
    future_.clear();
    now_.scene = std::move(scene);
}

void Document::set(const std::string& key, const std::string& value, int gesture) {
    Scene scene = now_.scene;
    scene.set(key, value, "Inspector");
    edit(std::move(scene), gesture);
}

void Document::open(const Path& file) {
    Scene scene = now_.scene;
    if (extensionOf(file) == ".json") {
        edit(readScene(file));
        now_.file = std::make_shared<File>(File{file, now_.scene});
    } else if (extensionOf(file) == ".bvh") {
        scene.motion = file;
        edit(scene);
    } else {  // another character has other muscles and shapes, so only the shot and the maps carry over
        Scene fresh;
        fresh.rig.character = file;
        fresh.motion = scene.motion;
        fresh.maps = scene.maps;
        fresh.fps = scene.fps;
        fresh.startFrame = scene.startFrame;
        edit(fresh);
        if (fresh.rig != scene.rig) now_.file = std::make_shared<File>(File{{}, fresh});
    }
}

void Document::save(const Path& path) {
    OutputSet outputs;
    protectInputs(now_.scene, outputs);
    writeScene(now_.scene, path, outputs);
    outputs.commit();
    now_.file->path = path;
    now_.file->saved = now_.scene;
}

void Document::travel(std::vector<Version>& from, std::vector<Version>& to) {
    if (from.empty()) return;
    to.push_back(std::exchange(now_, from.back()));
    from.pop_back();
    gesture_ = 0;
}

void Document::update(const Warn& warn) {
    if (!loading_.valid() && now_.scene != model_->scene) {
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
        for (const std::string& warning : loaded.warnings) warn(warning);
    } catch (const std::exception&) {
        while (now_.scene != model_->scene && canUndo()) undo();
        future_.clear();
        now_.scene = model_->scene;
        throw;
    }
}

}  // namespace sinew
