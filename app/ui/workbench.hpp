/// What the window's panels share. They read it and ask for edits; none of them simulates.
#pragma once

#include "app/render/renderer.hpp"
#include "app/ui/document.hpp"
#include "engine/sim/playback.hpp"

namespace sinew {

struct Notice {
    enum class Kind { Done, Warning, Failure };
    Kind kind;
    std::string text;
};

class Workbench {
public:
    Workbench(const Scene& scene, const Path& scenePath);

    /// Moves on to the time `now` [s]. The playhead waits for frames that are not ready.
    void update(double now);
    void seek(int frame);
    /// Runs `action`, and shows what it throws.
    bool attempt(const std::function<void()>& action);

    [[nodiscard]] const Model& model() const { return *model_; }
    [[nodiscard]] const Body& body() const { return *model_->body; }
    [[nodiscard]] const ShotSpace& space() const { return space_; }
    [[nodiscard]] const Playback& playback() const { return playback_; }
    [[nodiscard]] int playhead() const { return playhead_; }
    /// The playhead's frame, or else the last that was shown; null while a new body has none.
    [[nodiscard]] const std::shared_ptr<const Frame>& frame() const { return frame_; }
    /// Seconds until the picture is next due to change by itself.
    [[nodiscard]] double idleTime(double now) const;

    Document document;
    Display display;
    bool playing = true;
    std::optional<Notice> notice;

private:
    void adoptModel();
    void advance(double now);

    std::shared_ptr<const Model> model_;
    ShotSpace space_;
    Playback playback_;
    int playhead_;
    double shownAt_ = 0;  ///< when the playhead's frame was due [s]
    std::shared_ptr<const Frame> frame_;
    std::string failure_;
};

}  // namespace sinew
