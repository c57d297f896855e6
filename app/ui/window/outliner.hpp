#pragma once

#include "app/ui/tools/muscle_tools.hpp"

namespace sinew {

/// The scene's files, its layers, its meshes and its muscles.
class Outliner {
public:
    void draw(Workbench& bench, MuscleTools& tools);
    void focusSearch() { wantsFocus_ = true; }

private:
    static void click(Workbench& bench, std::span<const int> order, int muscle);
    void drawMuscles(Workbench& bench, bool picksAll);

    std::string search_;
    bool wantsFocus_ = false;
    int lastSelected_ = -1;
};

}  // namespace sinew
