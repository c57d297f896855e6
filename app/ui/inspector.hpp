#pragma once

#include "app/ui/workbench.hpp"

namespace sinew {

/// The settings of the selected muscle, or of all, and then the scene's.
class Inspector {
public:
    void draw(Workbench& bench);

private:
    void drawMuscle(Workbench& bench);
    void setOnMuscles(Workbench& bench, std::string_view key, const std::string& value, int gesture) const;
    void drawCurve(Workbench& bench, const CurveParam& param);

    bool bothSides_ = true;
    std::map<std::string_view, std::string> typing_;  ///< by key, while its field is active
};

}  // namespace sinew
