#pragma once

#include "app/ui/key_plot.hpp"
#include "app/ui/view_space.hpp"

namespace sinew {

/// Plots the selected muscle's activation and length over the shot, and edits its keys, or those of the last
/// setting, fix or layer that was keyed.
class CurveEditor {
public:
    /// In the current window, with the frames where the timeline has them.
    void draw(Workbench& bench, const Ruler& ruler);

private:
    [[nodiscard]] Keys keysOf(const Workbench& bench) const;
    void setKeys(Workbench& bench, const Keys& keys, int gesture) const;
    /// Returns its index. The first boost comes with a key of 0 on each side, so that it stays local.
    int addKey(const Workbench& bench, Keys& keys, double frame, double value) const;
    void drawControls(Workbench& bench);
    void drawChannel(Workbench& bench, const Ruler& ruler, const KeyChannel& channel);

    bool replaces_ = false;  ///< the automatic activation; else it boosts it
    KeyDragger dragger_;
};

}  // namespace sinew
