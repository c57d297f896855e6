#pragma once

#include "app/ui/workbench.hpp"

namespace sinew {

/// The shot's time, the actor's place in it, its props and its camera.
void drawShotPanel(Workbench& bench);

}  // namespace sinew
