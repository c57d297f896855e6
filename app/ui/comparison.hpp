#pragma once

#include "app/ui/document.hpp"
#include "engine/runtime/playback.hpp"

namespace sinew {

/// What the viewport can be flipped to: plain skinning, or the scene as it was last saved.
class Comparison {
public:
    enum Reference { kSkinning, kSavedTake };

    /// Returns the reference at the frame of `live`, or an earlier one until that is ready. Throws if it cannot be
    /// loaded.
    [[nodiscard]] ShownFrame update(const Document& document, const ShownFrame& live, int playhead, bool playing);
    [[nodiscard]] bool isReadyAt(int frame) const;

    bool isOn = false;
    Reference reference = kSkinning;

private:
    [[nodiscard]] ShownFrame savedTakeAt(const Document& document, int playhead, bool playing);

    ShownFrame skinnedFrom_;
    ShownFrame last_;
    std::future<std::shared_ptr<const Model>> loading_;
    std::shared_ptr<const Model> saved_;
    std::optional<Playback> take_;
};

}  // namespace sinew
