#pragma once

#include <future>

#include "app/ui/view_space.hpp"
#include "app/ui/workbench.hpp"
#include "engine/runtime/sculpt.hpp"

namespace sinew {

/// The actor's fixes, and the brush that sculpts them.
class SculptTool {
public:
    void draw(Workbench& bench);
    /// Over the picture, while its panel is shown. Returns whether it has the left mouse button.
    [[nodiscard]] bool drawOverlay(Workbench& bench, const ViewSpace& view);
    void scaleRadius(double factor);
    /// Of the playhead's frame. The fix arrives in a later takeImport().
    void import(const Workbench& bench, const Path& file);
    void takeImport(Workbench& bench);

private:
    void drawList(Workbench& bench);
    void drawFix(Workbench& bench);
    void drawTie(Workbench& bench);
    void drawBrush();
    void addFix(Workbench& bench, int gesture);
    void startStroke(Workbench& bench);
    void editFix(Workbench& bench, const std::function<void(Fix&)>& change, int gesture = 0) const;
    [[nodiscard]] const Fix* chosen(const Workbench& bench) const;

    int fix_ = 0;
    std::optional<std::string> typing_;  ///< its name
    SculptBrush brush_;
    std::optional<SculptStroke> stroke_;
    bool isPressed_ = false;  ///< on the skin; the stroke starts once its fix is compiled
    int gesture_ = 0;
    Vec3 place_ = Vec3::Zero();      ///< where it was pressed, in the bind pose
    Vec3f grabbed_ = Vec3f::Zero();  ///< and in the frame
    std::future<Fix> imported_;
    std::string importedFor_;  ///< the actor
};

}  // namespace sinew
