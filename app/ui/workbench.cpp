#include "app/ui/workbench.hpp"

#include "engine/core/text.hpp"
#include "engine/runtime/fixes.hpp"

namespace sinew {
namespace {

constexpr std::size_t kFrameBudget = std::size_t{1000} << 20U;  // [bytes]

}  // namespace

Workbench::Workbench(const Scene& scene, const Path& scenePath)
    : document(scene, scenePath), model_(document.model()), space_(*model_), playhead_(model_->shot().first) {
    looksThroughCamera = model_->camera != nullptr;
    startPlaybacks();
}

void Workbench::startPlaybacks() {
    const std::vector<std::shared_ptr<const Model>> cast = castOf(model_);
    if (playbacks_.size() != cast.size()) {
        playbacks_.clear();
        for (const std::shared_ptr<const Model>& actor : cast)
            playbacks_.push_back(std::make_unique<Playback>(actor, kFrameBudget, count(cast)));
        fixed_ = simulated_ = std::vector<ShownFrame>(cast.size());
    }
    for (int a = 0; a < count(cast); ++a) {
        playbacks_[a]->setModel(cast[a]);
        if (simulated_[a].model && !simulated_[a].model->hasPointsOf(*cast[a])) fixed_[a] = simulated_[a] = {};
    }
}

void Workbench::takeFrames() {
    const std::vector<std::shared_ptr<const Model>> cast = castOf(model_);
    for (int a = 0; a < count(cast); ++a) {
        const std::shared_ptr<const Frame> cached = playbacks_[a]->at(playhead_).frame;
        const ShownFrame now{cast[a], cached ? cached : simulated_[a].frame};
        if (std::exchange(simulated_[a], now) == now) continue;
        fixed_[a] = now;
        if (!now.frame || now.model->fixes.empty()) continue;
        Frame frame = *now.frame;
        applyFixes(*now.model, frame.number, frame);
        fixed_[a].frame = std::make_shared<const Frame>(std::move(frame));
    }
}

std::vector<ShownFrame> Workbench::others() const {
    std::vector<ShownFrame> shown;
    for (int a = 0; a < count(fixed_); ++a)
        if (a != model_->scene.lead.index && fixed_[a].frame) shown.push_back(fixed_[a]);
    return shown;
}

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
    if (muscle >= 0) channel.reset();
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
    for (const std::unique_ptr<Playback>& playback : playbacks_) playback->setPlayhead(playhead_, playing);
}

void Workbench::adoptModel() {
    const std::shared_ptr<const Model> previous = std::exchange(model_, document.model());
    startPlaybacks();
    const bool isOtherActor = model_->scene.lead.index != previous->scene.lead.index;
    std::optional<KeyChannel> kept = isOtherActor ? std::nullopt : channel;
    if (model_->surface != previous->surface) display.loupe.reset();
    if (model_->scene.camera != previous->scene.camera) looksThroughCamera = model_->camera != nullptr;
    const std::vector<std::string>& names = model_->body->muscleNames;
    std::vector<std::string> selected;
    for (const int muscle : std::exchange(display.selectedMuscles, {}))
        selected.push_back(previous->body->muscleNames[muscle]);
    if (std::ranges::count(names, awaitedMuscle_) > 0) selected = {std::exchange(awaitedMuscle_, {})};
    for (const std::string& name : selected)
        if (const auto found = std::ranges::find(names, name); found != names.end())
            select(static_cast<int>(found - names.begin()), true);
    channel = std::move(kept);
    if (model_->body->flesh != previous->body->flesh || model_->motion != previous->motion ||
        model_->partners != previous->partners)
        space_ = ShotSpace(*model_);
    const bool keepsTime = isOtherActor || model_->scene.actor().motion == previous->scene.actor().motion;
    seek(model_->shot().first + (keepsTime ? playhead_ - previous->shot().first : 0));
}

void Workbench::advance(double now) {
    const FrameRange shot = playRange();
    const double interval = 1 / model_->scene.fps;
    if (!playing || shot.size() == 1) shownAt_ = now;
    for (shownAt_ = std::max(shownAt_, now - 0.5); now - shownAt_ >= interval; shownAt_ += interval) {
        const int next = playhead_ >= shot.last || playhead_ < shot.first ? shot.first : playhead_ + 1;
        const bool entersLoop = playhead_ > shot.last || playhead_ < shot.first;
        const auto isPlayable = [&](const std::unique_ptr<Playback>& playback) { return playback->isPlayable(next); };
        if (!entersLoop && (!std::ranges::all_of(playbacks_, isPlayable) || !comparison.isReadyAt(playhead_))) {
            shownAt_ = now - interval;
            break;
        }
        seek(next);
    }
}

void Workbench::update(double now) {
    std::optional<Notice> warning;
    attempt([&] { document.update([&](const std::string& text) { warning = {Notice::Kind::Warning, text}; }); });
    if (document.model() != model_) {
        if (notice && notice->kind == Notice::Kind::Failure && failure_.empty())
            notice.reset();  // an edit has gone through
        adoptModel();
    }
    if (warning) notice = warning;
    for (const std::unique_ptr<Playback>& playback : playbacks_) playback->setLoop(playRange());
    seek(playhead_);
    advance(now);
    takeFrames();
    std::string failure;
    for (const std::unique_ptr<Playback>& playback : playbacks_)
        if (failure.empty()) failure = playback->failure();
    if (failure != failure_) {
        failure_ = failure;
        notice.reset();
        if (!failure.empty()) fail(failure);
    }
    if (frame()) picture_ = {model_, frame()};
    attempt([&] {
        if (const ShownFrame other = comparison.update(document, {model_, frame()}, playhead_, playing); other.frame)
            picture_ = other;
    });
}

double Workbench::idleTime(double now) const {
    const double untilDue = shownAt_ + 1 / model_->scene.fps - now;
    if (playing && model_->shot().size() > 1) return untilDue > 0 ? untilDue : 0.02;
    if (!picture_.frame && failure_.empty()) return 0.01;
    bool waits = false;
    for (int a = 0; a < count(playbacks_) && failure_.empty(); ++a) {
        const Playback::Cached cached = playbacks_[a]->at(playhead_);
        waits = waits || !cached.frame || cached.stale || cached.frame != simulated_[a].frame;
    }
    return waits || !comparison.isReadyAt(playhead_) || !document.isCompiled() ? 0.04 : 0.5;
}

}  // namespace sinew
