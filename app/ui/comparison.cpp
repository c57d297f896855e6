#include "app/ui/comparison.hpp"

#include <utility>

#include "engine/runtime/plain_skinning.hpp"

namespace sinew {

namespace {

constexpr std::size_t kTakeBudget = std::size_t{400} << 20U;  // [bytes]

}  // namespace

ShownFrame Comparison::savedTakeAt(const Document& document, int playhead, bool playing) {
    if (!loading_.valid() && (!saved_ || saved_->scene != document.savedScene()))
        loading_ = std::async(std::launch::async, [scene = document.savedScene(), near = document.model()] {
            return compile(
                scene, [](const std::string&) {}, near.get());
        });
    if (loading_.valid()) {
        if (loading_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return {};
        isOn = false;  // if it failed
        saved_ = loading_.get();
        isOn = true;
        take_.emplace(saved_, kTakeBudget);
    }
    take_->setPlayhead(playhead, playing);
    const auto frame = take_->at(std::clamp(playhead, saved_->shot().first, saved_->shot().last)).frame;
    return frame ? ShownFrame{saved_, frame} : last_.model == saved_ ? last_ : ShownFrame();
}

ShownFrame Comparison::update(const Document& document, const ShownFrame& live, int playhead, bool playing) {
    if (take_) take_->setPaused(!isOn || reference != kSavedTake);
    if (!isOn || !live.frame) return last_ = skinnedFrom_ = {};
    if (reference == kSavedTake) {
        if (std::exchange(skinnedFrom_, {}).frame) last_ = {};
        return last_ = savedTakeAt(document, playhead, playing);
    }
    if (std::exchange(skinnedFrom_, live) != live)
        last_ = {live.model, std::make_shared<const Frame>(linearlySkinned(*live.model, *live.frame))};
    return last_;
}

bool Comparison::isReadyAt(int frame) const {
    if (!isOn || reference == kSkinning) return true;
    return take_ && !loading_.valid() && take_->at(std::clamp(frame, saved_->shot().first, saved_->shot().last)).frame;
}

}  // namespace sinew
