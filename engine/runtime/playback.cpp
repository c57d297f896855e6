#include "engine/runtime/playback.hpp"

#include <omp.h>

#include "engine/rigging/garments/wardrobe.hpp"
#include "engine/rigging/relief_rig.hpp"
#include "engine/rigging/wrinkle_rig.hpp"

namespace sinew {
namespace {

constexpr int kCheckpointInterval = 8;
constexpr int kMostCheckpoints = 40;
/// For this long after an edit the simulation stays with the playhead, so that the next edit shows at once.
constexpr std::chrono::milliseconds kEditingTime(1000);

}  // namespace

Playback::Playback(std::shared_ptr<const Model> model, std::size_t budgetBytes, int sharers)
    : budgetBytes_(budgetBytes / sharers),
      model_(std::move(model)),
      playhead_(model_->shot().first),
      worker_([this, threads = std::max(omp_get_max_threads() / sharers, 1)] {
          omp_set_num_threads(threads);
          work();
      }) {}

Playback::~Playback() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    wake_.notify_one();
    worker_.join();
}

void Playback::setModel(std::shared_ptr<const Model> model) {
    const std::lock_guard lock(mutex_);
    if (model->simulatesAs(*model_)) return;
    if (!model->hasPointsOf(*model_) || model->motion != model_->motion || model->timeOf(0) != model_->timeOf(0) ||
        model->scene.fps != model_->scene.fps)
        frames_.clear();
    const bool keepsMuscles = model->movesMusclesAs(*model_);
    const bool keepsBody = model->movesBodyAs(*model_);
    for (auto& [number, cached] : frames_) {
        cached.bodyIsStale |= !keepsBody;
        cached.stale = true;
        cached.musclesAreStale |= !keepsMuscles;
    }
    for (auto& [number, checkpoint] : checkpoints_) checkpoint.setModel(model);
    std::erase_if(checkpoints_, [](const auto& entry) { return !entry.second.nextFrame(); });
    model_ = std::move(model);
    playhead_ = std::clamp(playhead_, model_->shot().first, model_->shot().last);
    lastEdit_ = Clock::now();
    failure_.reset();
    wake_.notify_one();
}

void Playback::setPlayhead(int frame, bool moving) {
    const std::lock_guard lock(mutex_);
    moving_ = moving;
    playhead_ = std::clamp(frame, model_->shot().first, model_->shot().last);
    wake_.notify_one();
}

void Playback::setLoop(const std::optional<FrameRange>& loop) {
    const std::lock_guard lock(mutex_);
    loop_ = loop;
}

void Playback::setPaused(bool paused) {
    const std::lock_guard lock(mutex_);
    paused_ = paused;
}

FrameRange Playback::range() const {
    const bool isInLoop = loop_ && playhead_ >= loop_->first && playhead_ <= loop_->last;
    return isInLoop ? *loop_ : model_->shot();
}

std::shared_ptr<const Frame> Playback::keptMuscles(int frame) const {
    const auto found = frames_.find(frame);
    return found == frames_.end() || found->second.musclesAreStale ? nullptr : found->second.frame;
}

std::shared_ptr<const Frame> Playback::keptBody(int frame) const {
    const auto found = frames_.find(frame);
    return found == frames_.end() || found->second.bodyIsStale || !model_->drape ? nullptr : found->second.frame;
}

bool Playback::isPlayable(int frame) const {
    const std::lock_guard lock(mutex_);
    return frames_.contains(frame) && (!frames_.at(frame).stale || newest_ == frame);
}

Playback::Cached Playback::at(int frame) const {
    const std::lock_guard lock(mutex_);
    const auto found = frames_.find(frame);
    return found == frames_.end() ? Cached() : found->second;
}

std::map<int, Playback::Cached> Playback::frames() const {
    const std::lock_guard lock(mutex_);
    return frames_;
}

std::string Playback::failure() const {
    const std::lock_guard lock(mutex_);
    return failure_ ? failure_->second : "";
}

int Playback::ahead(int frame) const {
    const FrameRange loop = range();
    const int size = loop.size();
    return ((frame - playhead_) % size + size) % size +
           (frame < loop.first || frame > loop.last + kCheckpointInterval ? size : 0);
}

int Playback::capacity() const {
    const Body& body = *model_->body;
    const std::size_t bytes =
        (body.character().surface.points.size() +
         (model_->wrinkles->isCarried() ? model_->surface->isSkin.size() : 0)) *
            sizeof(Vec3f) +
        (body.wardrobe->loosePoints.size() + body.wardrobe->groom.points.size()) * sizeof(Vec3f) +
        (model_->surface->relief ? model_->surface->relief->fine.mesh.points.size() * sizeof(float) : 0) +
        body.anatomy.restSections.size() * (sizeof(TubeSection) + sizeof(Vec3f)) * (2 + model_->substeps()) +
        (body.anatomy.bones.size() + body.character().skeleton.size()) * sizeof(Rigid);
    return static_cast<int>(std::clamp<std::size_t>(budgetBytes_ / bytes, 2, 100'000));
}

std::optional<int> Playback::wantedFrame() const {
    const FrameRange shot = range();
    const int whileEditing = moving_ ? 2 : 1;
    const int reach = std::min(Clock::now() - lastEdit_ < kEditingTime ? whileEditing : capacity(), shot.size());
    for (int i = 0; i < reach; ++i) {
        const int number = shot.first + (playhead_ - shot.first + i) % shot.size();
        if (failure_ && failure_->first == number) break;
        const bool isPassing = moving_ && shot.size() > 1 && (i == 0 || (i == 1 && newest_ == number));
        if (!frames_.contains(number) || (frames_.at(number).stale && !isPassing)) return number;
    }
    return std::nullopt;
}

/// Leaves `simulator` at or shortly before `wanted`, or with no state if a pre-roll is as quick.
void Playback::resumeNear(int wanted, Simulator& simulator) const {
    const auto gap = [&](const Simulator& from) {
        return (from.hasMuscles() || keptMuscles(wanted)) && (from.hasFlesh() || keptBody(wanted)) &&
                       from.nextFrame() && *from.nextFrame() <= wanted
                   ? wanted - *from.nextFrame()
                   : kFarthestFrame;
    };
    simulator.setModel(model_);
    for (const auto& [number, checkpoint] : checkpoints_)
        if (gap(checkpoint) < std::min(gap(simulator), kCheckpointInterval)) simulator = checkpoint;
    if (gap(simulator) > 2 * kCheckpointInterval) simulator = Simulator(model_, true);
}

bool Playback::approachPlayhead(std::unique_lock<std::mutex>& lock) {
    const auto after = checkpoints_.upper_bound(playhead_);
    if (moving_ || after == checkpoints_.begin() || !frames_.contains(playhead_) || frames_.at(playhead_).stale)
        return false;
    const int number = std::prev(after)->first;
    if (number == playhead_ || number <= playhead_ - kCheckpointInterval || !std::prev(after)->second.hasMuscles())
        return false;
    Simulator simulator = std::prev(after)->second;
    if (number % kCheckpointInterval != 0) checkpoints_.erase(number);
    lock.unlock();
    try {
        (void)simulator.simulate(number);
    } catch (const std::exception&) {  // it is told once that frame is wanted
        lock.lock();
        checkpoints_.erase(number);
        return true;
    }
    lock.lock();
    simulator.setModel(model_);
    if (simulator.nextFrame()) checkpoints_.insert_or_assign(number + 1, std::move(simulator));
    dropLastNeeded();
    return true;
}

void Playback::dropLastNeeded() {
    const auto drop = [&](auto& byFrame, int behind) {
        byFrame.erase(
            std::ranges::max_element(byFrame, {}, [&](const auto& entry) { return ahead(entry.first + behind); }));
    };
    if (count(frames_) > capacity()) drop(frames_, 0);
    if (count(checkpoints_) > kMostCheckpoints) drop(checkpoints_, kCheckpointInterval);
}

void Playback::keep(Frame frame, const Simulator& simulator) {
    const int next = frame.number + 1;
    if (!simulator.hasFlesh()) {
        if (checkpoints_.contains(next)) checkpoints_.at(next).takeGarments(simulator);
    } else if (next % kCheckpointInterval == 0 || next == playhead_) {
        Simulator checkpoint = simulator;
        if (!simulator.hasMuscles() && checkpoints_.contains(next))
            checkpoint.takeMuscles(std::move(checkpoints_.at(next)));
        checkpoints_.insert_or_assign(next, std::move(checkpoint));
    }
    frames_[next - 1] = {std::make_shared<const Frame>(std::move(frame)), false};
    dropLastNeeded();
}

void Playback::work() {
    std::unique_lock lock(mutex_);
    Simulator simulator(model_, true);
    while (!stopping_) {
        if (!paused_ && approachPlayhead(lock)) continue;
        const std::optional<int> wanted = wantedFrame();
        if (!wanted || paused_) {
            wake_.wait_for(lock, kEditingTime / 4);
            continue;
        }
        resumeNear(*wanted, simulator);
        std::shared_ptr<const Model> model = model_;
        const int number = simulator.nextFrame().value_or(*wanted);
        const std::shared_ptr<const Frame> kept = keptMuscles(*wanted) ? keptMuscles(number) : nullptr;
        const std::shared_ptr<const Frame> body = keptBody(*wanted) ? keptBody(number) : nullptr;
        // In play, the frame under way takes up an edit at its next step. A paused one shows each edit in full.
        const Simulator::Latest latest = [&] {
            const std::lock_guard guard(mutex_);
            if (moving_ && model_->continues(*model) && model_->hasPointsOf(*model) &&
                model_->substeps() == model->substeps() && (!kept || model_->movesMusclesAs(*model)))
                model = model_;
            return model;
        };
        lock.unlock();
        std::optional<Frame> frame;
        std::string message;
        try {
            frame = body ? simulator.redress(*body)
                    : kept && (kept->startsSegment || (simulator.nextFrame() && simulator.hasFlesh()))
                        ? simulator.replay(*kept, latest)
                        : simulator.simulate(number, nullptr, latest);
        } catch (const std::exception& error) {
            message = error.what();
        }
        lock.lock();
        simulator.setModel(model_);
        if (!frame && model == model_) failure_ = {*wanted, message};
        // A frame that an edit overtook is still worth showing, or a dragged slider would show nothing.
        if (frame && simulator.nextFrame() && model->hasPointsOf(*model_)) {
            newest_ = number;
            keep(std::move(*frame), simulator);
            if (frames_.contains(number))
                frames_[number] = {frames_[number].frame, model != model_, !model->movesMusclesAs(*model_),
                                   model != model_ && !model->movesBodyAs(*model_)};
        }
    }
}

}  // namespace sinew
