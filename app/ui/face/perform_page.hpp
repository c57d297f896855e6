#pragma once

#include "app/ui/face/face_widgets.hpp"
#include "app/ui/file_dialog.hpp"

namespace sinew {

/// Buttons that put clips on the timeline, the queue of those clips, the track and the eyes.
class PerformPage {
public:
    void draw(Workbench& bench, int& selectedClip);

private:
    void drawExpressions(Workbench& bench);
    void drawSpeech(Workbench& bench) const;
    void drawFileRow(Workbench& bench, bool isScript);
    void drawTrack(Workbench& bench);

    FaceClip next_;  ///< the timing and intensity that the buttons give
    bool holds_ = false;
    FileDialog trackDialog_{FileDialog::Purpose::Open};
    bool choosesScript_ = false;  ///< in that dialog
};

}  // namespace sinew
