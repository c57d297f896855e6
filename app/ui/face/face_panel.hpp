#pragma once

#include <memory>

#include "app/ui/view_space.hpp"

namespace sinew {

/// Expressions, speech and the lips.
class FacePanel {
public:
    FacePanel();
    FacePanel(const FacePanel&) = delete;
    FacePanel& operator=(const FacePanel&) = delete;
    ~FacePanel();

    void draw(Workbench& bench);
    /// Over the picture. Returns whether it has the left mouse button, which then neither orbits nor picks.
    [[nodiscard]] bool drawOverlay(Workbench& bench, const ViewSpace& view);
    /// The face's clips, in a lane of the timeline.
    void drawLane(Workbench& bench, const Ruler& ruler, float top, float bottom);
    /// In the curve editor's panel.
    void drawCurves(Workbench& bench, const Ruler& ruler);

private:
    struct Pages;
    std::unique_ptr<Pages> pages_;
};

}  // namespace sinew
