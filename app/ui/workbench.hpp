/// What the window's panels share. They read it and ask for edits; none of them simulates.
#pragma once

#include "app/render/renderer.hpp"
#include "app/ui/comparison.hpp"

namespace sinew {

struct Notice {
    enum class Kind { Done, Warning, Failure };
    Kind kind;
    std::string text;
};

/// Something that takes keys over the shot's frames.
struct KeyChannel {
    std::string label;
    Range range;
    std::function<Curve(const Scene&)> get;
    /// Without keys it holds `held`.
    std::function<void(Scene&, const Curve& keys, double held)> set;
};

class Workbench {
public:
    Workbench(const Scene& scene, const Path& scenePath);

    /// Moves on to the time `now` [s]. The playhead waits for frames that are not ready.
    void update(double now);
    void seek(int frame);
    /// Runs `action`, and shows what it throws.
    bool attempt(const std::function<void()>& action);
    /// Shows the message, and selects the muscle that it names.
    void fail(const std::string& message);
    /// Asks the document for a scene that `change` has changed, and shows what that throws.
    void edit(const std::function<void(Scene&)>& change, int gesture = 0);
    /// -1 is none. With `toggles` the muscle joins the selection, or leaves it.
    void select(int muscle, bool toggles = false);
    /// Once the body has such a muscle.
    void selectLater(std::string name) { awaitedMuscle_ = std::move(name); }
    /// The last that was selected, or -1.
    [[nodiscard]] int leadMuscle() const {
        return display.selectedMuscles.empty() ? -1 : display.selectedMuscles.back();
    }
    /// The muscle on the other side, or -1.
    [[nodiscard]] int twinOf(int muscle) const;
    /// The selected muscles, and their twins if edits are mirrored.
    [[nodiscard]] std::vector<int> editedMuscles() const;
    /// The loop range, within the shot.
    [[nodiscard]] FrameRange playRange() const;

    [[nodiscard]] const Model& model() const { return *model_; }
    [[nodiscard]] const Body& body() const { return *model_->body; }
    [[nodiscard]] const ShotSpace& space() const { return space_; }
    [[nodiscard]] const Playback& playback() const { return *playbacks_[model_->scene.lead.index]; }
    [[nodiscard]] int playhead() const { return playhead_; }
    /// The playhead's frame, or else the last that was shown; null while a new body has none.
    [[nodiscard]] const std::shared_ptr<const Frame>& frame() const { return fixed_[model_->scene.lead.index].frame; }
    /// The same, without its fixes.
    [[nodiscard]] const std::shared_ptr<const Frame>& simulated() const {
        return simulated_[model_->scene.lead.index].frame;
    }
    /// The other actors, as far as they have frames.
    [[nodiscard]] std::vector<ShownFrame> others() const;
    /// What the viewport draws: that frame, its comparison, or the last of the body before.
    [[nodiscard]] const ShownFrame& picture() const { return picture_; }
    /// Seconds until the picture is next due to change by itself.
    [[nodiscard]] double idleTime(double now) const;

    Document document;
    Display display;
    bool playing = true;
    std::optional<Notice> notice;
    std::optional<FrameRange> loop;
    Comparison comparison;
    bool mirrorsEdits = true;
    bool showsCurves = false;
    std::string faceChannel = "1";      ///< that the curve editor keys, as FaceChannel::key() gives it
    std::optional<KeyChannel> channel;  ///< that it keys on the other tabs, in place of the selected muscle
    bool looksThroughCamera = false;
    double drawSeconds = 0;
    std::string gpu;

private:
    void adoptModel();
    void startPlaybacks();
    void takeFrames();
    void advance(double now);

    std::shared_ptr<const Model> model_;
    ShotSpace space_;
    std::vector<std::unique_ptr<Playback>> playbacks_;  ///< by actor, as are the next two
    std::vector<ShownFrame> simulated_, fixed_;
    int playhead_;
    double shownAt_ = 0;  ///< when the playhead's frame was due [s]
    ShownFrame picture_;
    std::string awaitedMuscle_;
    std::string failure_;
};

}  // namespace sinew
