/// The scene that the window edits, its history, and the model that is compiled from it off the window's thread.
#pragma once

#include <future>
#include <utility>

#include "engine/runtime/model.hpp"

namespace sinew {

class Document {
public:
    /// Throws if the scene cannot be loaded. `path` is its file, if it has one.
    Document(const Scene& scene, Path path);

    /// Edits with one `gesture` other than 0, one after another, undo together.
    void edit(Scene scene, int gesture = 0);
    void set(const std::string& key, const std::string& value, int gesture = 0);
    /// A scene replaces this one; a clip, a face track, a rig or a character replaces this scene's.
    void open(const Path& file);
    /// A character, with its own clip if it has one, or a rig, beside those that the scene has.
    void addActor(const Path& file);
    /// That is no edit, and is not undone.
    void takeInHand(int actor) { now_.scene.lead.index = actor; }
    /// Takes up unsaved work on the scene at `path`, if it had one.
    void recover(const Scene& scene, const Path& path);
    /// Goes back to the scene that was last loaded.
    void cancelLoading();
    /// Returns the backup of what the file held, if that needed one.
    Path save(const Path& path);
    void undo() { travel(past_, future_); }
    void redo() { travel(future_, past_); }

    /// Takes up a finished model, and starts on the next. Throws if one failed, once the scene is back as it was.
    void update(const Warn& warn);

    [[nodiscard]] const Scene& scene() const { return now_.scene; }
    [[nodiscard]] const Path& path() const { return now_.file->path; }
    [[nodiscard]] const std::shared_ptr<const Model>& model() const { return model_; }
    /// As it was when it was opened or last saved.
    [[nodiscard]] const Scene& savedScene() const { return now_.file->saved; }
    /// The clip of the last scene that failed to load, if it was a new one.
    [[nodiscard]] const Path& refusedMotion() const { return refusedMotion_; }
    [[nodiscard]] bool isCompiled() const {
        return now_.scene == model_->scene && now_.scene.lead.index == model_->scene.lead.index;
    }
    [[nodiscard]] bool isLoading() const { return loading_.valid(); }
    [[nodiscard]] bool isSaved() const { return now_.scene == now_.file->saved; }
    /// Whether `path` is its file, and something else has written that since it was opened or saved.
    [[nodiscard]] bool hasChangedOnDisk(const Path& path) const;
    /// Whether open() would drop changes that are not saved.
    [[nodiscard]] bool losesWorkTo(const Path& file) const;
    [[nodiscard]] bool canUndo() const { return !past_.empty(); }
    [[nodiscard]] bool canRedo() const { return !future_.empty(); }

private:
    struct File {
        File(Path file, Scene scene);

        Path path;
        Scene saved;
        std::string text;  ///< that it held then
    };
    struct Version {
        Scene scene;
        std::shared_ptr<File> file;  ///< shared by every version since it was opened
    };
    struct Loaded {
        std::shared_ptr<const Model> model;
        std::vector<std::string> warnings;
    };
    void revert();
    void travel(std::vector<Version>& from, std::vector<Version>& to);

    Version now_;
    std::vector<Version> past_;
    std::vector<Version> future_;
    int gesture_ = 0;
    std::shared_ptr<const Model> model_;
    Path refusedMotion_;
    std::future<Loaded> loading_;
    std::vector<std::future<Loaded>> abandoned_;
};

}  // namespace sinew
