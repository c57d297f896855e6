#include "app/ui/workbench.hpp"

#include "engine/core/text.hpp"

namespace sinew {
namespace {

constexpr std::size_t kFrameBudget = std::size_t{1000} << 20U;  // [bytes]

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
        fail(error.what());
        return false;
    }
}

void Workbench::fail(const std::string& message) {
    notice = {Notice::Kind::Failure, message};
    for (int m = 0; m < count(body().muscleNames); ++m)
        if (message.find(fmt::format("\"{}\"", body().muscleNames[m])) != std::string::npos) return select(m);
}

void Workbench::edit(const std::function<void(Scene&)>& change, int gesture) {
    attempt([&] {
        Scene scene = document.scene();
        change(scene);
        document.edit(std::move(scene), gesture);
    });
}

void Workbench::select(int muscle, bool toggles) {
    if (!toggles) display.selectedMuscles.clear();
    if (std::erase(display.selectedMuscles, muscle) == 0 && muscle >= 0) display.selectedMuscles.push_back(muscle);
}

int Workbench::twinOf(int muscle) const {
    const std::vector<std::string>& names = body().muscleNames;
    const auto twin = std::ranges::find(names, mirroredName(names[muscle]));
    return twin == names.end() ? -1 : static_cast<int>(twin - names.begin());
}

std::vector<int> Workbench::editedMuscles() const {
    std::vector<int> muscles = display.selectedMuscles;
    for (const int muscle : display.selectedMuscles)
        if (const int twin = twinOf(muscle); mirrorsEdits && twin >= 0 && std::ranges::count(muscles, twin) == 0)
            muscles.push_back(twin);
    return muscles;
}

FrameRange Workbench::playRange() const {
    const FrameRange shot = model_->shot();
    if (!loop) return shot;
    const int first = std::clamp(loop->first, shot.first, shot.last);
    return {first, std::clamp(loop->last, first, shot.last)};
}

void Workbench::seek(int frame) {
    playhead_ = std::clamp(frame, model_->shot().first, model_->shot().last);
    playback_.setPlayhead(playhead_, playing);
}

void Workbench::adoptModel() {
    const std::shared_ptr<const Model> previous = std::exchange(model_, document.model());
    playback_.setModel(model_);
    if (model_->surface != previous->surface) {
        frame_.reset();
        display.loupe.reset();
    }
    const std::vector<std::string>& names = model_->body->muscleNames;
    std::vector<std::string> selected;
    for (const int muscle : std::exchange(display.selectedMuscles, {}))
        selected.push_back(previous->body->muscleNames[muscle]);
    if (std::ranges::count(names, awaitedMuscle_) > 0) selected = {std::exchange(awaitedMuscle_, {})};
    for (const std::string& name : selected)
        if (const auto found = std::ranges::find(names, name); found != names.end())
            select(static_cast<int>(found - names.begin()), true);
    if (model_->body != previous->body || model_->motion != previous->motion) space_ = ShotSpace(*model_);
    seek(model_->scene.actor().motion == previous->scene.actor().motion ? playhead_ : model_->shot().first);
}

void Workbench::advance(double now) {
    const FrameRange shot = playRange();
    const double interval = 1 / model_->scene.fps;
    if (!playing || shot.size() == 1) shownAt_ = now;
    for (shownAt_ = std::max(shownAt_, now - 0.5); now - shownAt_ >= interval; shownAt_ += interval) {
        const int next = playhead_ >= shot.last || playhead_ < shot.first ? shot.first : playhead_ + 1;
        const bool entersLoop = playhead_ > shot.last || playhead_ < shot.first;
        if (!entersLoop && (!playback_.isPlayable(next) || !comparison.isReadyAt(playhead_))) {
            shownAt_ = now - interval;
            break;
        }
        seek(next);
    }
}

void Workbench::update(double now) {
    attempt([&] { document.update([&](const std::string& text) { notice = {Notice::Kind::Warning, text}; }); });
    if (document.model() != model_) adoptModel();
    playback_.setLoop(playRange());
    seek(playhead_);
    advance(now);
    if (const Playback::Cached cached = playback_.at(playhead_); cached.frame) frame_ = cached.frame;
    if (const std::string failure = playback_.failure(); failure != failure_) {
        failure_ = failure;
        notice.reset();
        if (!failure.empty()) fail(failure);
    }
    if (frame_) picture_ = {model_, frame_};
    attempt([&] {
        if (const ShownFrame other = comparison.update(document, {model_, frame_}, playhead_, playing); other.frame)
            picture_ = other;
    });
}

double Workbench::idleTime(double now) const {
    const double untilDue = shownAt_ + 1 / model_->scene.fps - now;
    if (playing && model_->shot().size() > 1) return untilDue > 0 ? untilDue : 0.02;
    const Playback::Cached cached = playback_.at(playhead_);
    const bool waits = failure_.empty() && (!cached.frame || cached.stale || cached.frame != frame_);
    return waits || !comparison.isReadyAt(playhead_) || document.scene() != model_->scene ? 0.04 : 0.5;
}

}  // namespace sinew
