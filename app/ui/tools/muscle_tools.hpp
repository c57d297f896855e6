#pragma once

#include "app/ui/view_space.hpp"
#include "engine/rigging/editing/muscle_edits.hpp"

namespace sinew {

/// Draws, copies, deletes and reshapes muscles.
class MuscleTools {
public:
    void drawButtons(Workbench& bench);
    /// Over the picture. Returns whether it has the left mouse button.
    [[nodiscard]] bool drawOverlay(Workbench& bench, const ViewSpace& view);

    static void duplicate(Workbench& bench);
    static void remove(Workbench& bench);
    /// Returns whether there was anything to stop.
    bool stop(Workbench& bench);

private:
    struct Pin {
        BonePlace place;
        int bone;
    };
    [[nodiscard]] bool dragHandles(Workbench& bench, const ViewSpace& view);
    void drawNewMuscle(Workbench& bench, const ViewSpace& view);

    std::optional<Layers> layersBeforeDrawing_;  ///< set while a muscle is being drawn
    std::optional<Pin> origin_;
    int dragged_ = -1;  ///< the handle
};

}  // namespace sinew
