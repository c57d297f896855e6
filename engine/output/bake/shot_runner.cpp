#include "engine/output/bake/shot_runner.hpp"

#include "engine/runtime/fixes.hpp"

namespace sinew {
namespace {

template <class Value>
void fadeValues(std::vector<Value>& values, const std::vector<Value>& to, float share) {
    for (int i = 0; i < count(values); ++i) values[i] = mix(to[i], values[i], 1 - share);
}

/// The two have one pose, so they differ only by what the flesh remembers.
void fadeFrame(Frame& frame, const Frame& to, float share) {
    if (frame.refined.empty() != to.refined.empty()) frame.refined = frame.shown();
    fadeValues(frame.skin, to.skin, share);
    fadeValues(frame.refined, to.shown(), share);
    fadeValues(frame.strands, to.strands, share);
    fadeValues(frame.activations, to.activations, share);
    if (frame.detail.size() == to.detail.size()) fadeValues(frame.detail, to.detail, share);
    for (int s = 0; s < count(frame.sections); ++s) {
        frame.sections[s].centre = mix(frame.sections[s].centre, to.sections[s].centre, share);
        frame.sections[s].radii = mix(frame.sections[s].radii, to.sections[s].radii, share);
    }
}

}  // namespace

ShotRunner::ShotRunner(std::shared_ptr<const Model> model)
    : model_(std::move(model)), simulator_(model_), number_(model_->shot().first) {
    constexpr double kWarmUp = 1.5;  // [s] that a cycle runs before the frames that its end fades to
    constexpr double kFade = 0.4;    // [s]
    if (model_->settings.cycles == 0 || model_->settings.poses > 0 || model_->duration == 0 ||
        model_->motion->duration() != model_->duration)
        return;
    const int faded =
        std::clamp(static_cast<int>(kFade * model_->scene.fps), 1, std::max(model_->shot().size() - 1, 1));
    for (int number = number_ - faded - static_cast<int>(kWarmUp * model_->scene.fps); number <= number_; ++number) {
        Frame frame = simulator_.simulate(number);
        applyFixes(*model_, number, frame);
        if (number >= number_ - faded) leadIn_.push_back(std::move(frame));
    }
}

Frame ShotRunner::next(std::vector<Frame>* steps) {
    const int number = number_++;
    if (isCycle() && number == leadIn_.back().number) return leadIn_.back();
    Frame frame = simulator_.simulate(number, steps);
    applyFixes(*model_, number, frame);
    for (int s = 0; steps != nullptr && s < count(*steps); ++s)
        applyFixes(*model_, number - 1 + (s + 1.0) / model_->substeps(), (*steps)[s]);
    const int lastLead = count(leadIn_) - 1;
    if (const int lead = lastLead - (model_->shot().last - number); lead > 0 && lead <= lastLead)
        fadeFrame(frame, leadIn_[lead], smoothstep(0.0F, static_cast<float>(lastLead), static_cast<float>(lead)));
    return frame;
}

Frame ShotRunner::at(int number) {
    while (!last_ || number_ <= number) last_ = next();
    return *last_;
}

}  // namespace sinew
