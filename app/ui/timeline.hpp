#pragma once

#include "app/ui/workbench.hpp"

namespace sinew {

/// The transport, and a ruler that shows the fresh and the stale frames.
void drawTimeline(Workbench& bench);

/// The last notice, and where the simulation's time goes.
void drawStatus(Workbench& bench);

}  // namespace sinew
