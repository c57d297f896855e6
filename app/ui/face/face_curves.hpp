/// The curve editor while the Face tab is open: one channel's keys, over what it comes to and what a take gives it.
#pragma once

#include "app/ui/key_plot.hpp"
#include "app/ui/workbench.hpp"

namespace sinew {

/// Keys a channel at the playhead, in place of its held value, and shows it in the curve editor.
void keyFaceChannel(Workbench& bench, const std::string& channel, double value, int gesture = 0);

class FaceCurves {
public:
    void draw(Workbench& bench, const Ruler& ruler);

private:
    void drawControls(Workbench& bench);
    void drawChannelList(Workbench& bench);
    void drawTake(const Workbench& bench, const KeyPlot& plot) const;
    void drawResult(const Workbench& bench, const KeyPlot& plot);

    KeyDragger dragger_;
    std::string column_;  ///< of the take, when that is shown in place of a channel
    // What the channel comes to, evenly over the shot, and what that was found for:
    std::vector<float> result_;
    std::shared_ptr<const Face> resultFace_;
    std::string resultChannel_;
};

}  // namespace sinew
