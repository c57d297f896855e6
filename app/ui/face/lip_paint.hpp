#pragma once

#include "app/ui/face/face_widgets.hpp"

namespace sinew {

/// Colours the skin by the lips' falloff, or by each point's sibling.
class LipPaint {
public:
    enum Mode { kNone, kWeights, kSiblings };

    /// Paints again only when the face or the mode has changed.
    void update(Workbench& bench, Mode mode);

    [[nodiscard]] static Vec3f siblingColour(int lipPoint, int lipPoints);

private:
    std::shared_ptr<const Face> face_;
    Mode mode_ = kNone;
    std::shared_ptr<const std::vector<Vec4f>> paint_;
};

}  // namespace sinew
