#pragma once

#include "app/ui/workbench.hpp"

namespace sinew {

/// The scene's files, its layers and its muscles.
class Outliner {
public:
    void draw(Workbench& bench);
    void focusSearch() { wantsFocus_ = true; }

private:
    void drawMuscles(Workbench& bench, bool picksFirst);

    std::string search_;
    bool wantsFocus_ = false;
    int lastSelected_ = -1;
};

}  // namespace sinew
