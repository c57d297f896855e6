#include "app/ui/workbench.hpp"

namespace sinew {
namespace {

constexpr std::size_t kFrameBudget = std::size_t{400} << 20U;  // [bytes]

}  // namespace

Workbench::Workbench(const Scene& scene, const Path& scenePath)
    : document(scene, scenePath),
      model_(document.model()),
      space_(*model_),
      playback_(model_, kFrameBudget),
      playhead_(model_->shot().first) {}

bool Workbench::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        notice = {Notice::Kind::Failure, error.what()};
        return false;
    }
}

void Workbench::seek(int frame) {
    playhead_ = std::clamp(frame, model_->shot().first, model_->shot().last);
    playback_.setPlayhead(playhead_, playing);
}

void Workbench::adoptModel() {
    const std::shared_ptr<const Model> previous = std::exchange(model_, document.model());
    playback_.setModel(model_);
    if (model_->body != previous->body) {
        frame_.reset();
        display.loupe.reset();
    }
    if (model_->body->muscleNames != previous->body->muscleNames) display.selectedMuscle = -1;
    if (model_->body != previous->body || model_->motion != previous->motion) space_ = ShotSpace(*model_);
    seek(model_->scene.motion == previous->scene.motion ? playhead_ : model_->shot().first);
}

void Workbench::advance(double now) {
    const FrameRange shot = model_->shot();
    const double interval = 1 / model_->scene.fps;
    if (!playing || shot.size() == 1) shownAt_ = now;
    for (shownAt_ = std::max(shownAt_, now - 0.5); now - shownAt_ >= interval; shownAt_ += interval) {
        const int next = playhead_ == shot.last ? shot.first : playhead_ + 1;
        if (!playback_.isPlayable(next)) {
            shownAt_ = now - interval;
            break;
        }
        seek(next);
    }
}

void Workbench::update(double now) {
    attempt([&] { document.update([&](const std::string& text) { notice = {Notice::Kind::Warning, text}; }); });
    if (document.model() != model_) adoptModel();
    seek(playhead_);
    advance(now);
    if (const Playback::Cached cached = playback_.at(playhead_); cached.frame) frame_ = cached.frame;
    if (const std::string failure = playback_.failure(); failure != failure_) {
        failure_ = failure;
        notice = failure.empty() ? std::nullopt : std::optional(Notice{Notice::Kind::Failure, failure});
    }
}

double Workbench::idleTime(double now) const {
    const double untilDue = shownAt_ + 1 / model_->scene.fps - now;
    if (playing && model_->shot().size() > 1) return untilDue > 0 ? untilDue : 0.02;
    const Playback::Cached cached = playback_.at(playhead_);
    const bool waits = failure_.empty() && (!cached.frame || cached.stale || cached.frame != frame_);
    return waits || document.scene() != model_->scene ? 0.04 : 0.5;
}

}  // namespace sinew
