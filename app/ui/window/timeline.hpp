#pragma once

#include "app/ui/face/face_panel.hpp"

namespace sinew {

/// The transport, the loop range, and the ruler with its cached frames and the face's clips.
Ruler drawTimeline(Workbench& bench, FacePanel& face);

}  // namespace sinew
