#pragma once

#include "app/ui/workbench.hpp"

namespace sinew {

/// The settings of the selected muscles, or of all, and then the scene's.
class Inspector {
public:
    void draw(Workbench& bench);

private:
    void drawMuscle(Workbench& bench);
    void drawCurve(Workbench& bench, const CurveParam& param);

    std::map<std::string_view, std::string> typing_;  ///< by key, while its field is active
};

}  // namespace sinew
