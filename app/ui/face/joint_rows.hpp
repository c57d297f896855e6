#pragma once

#include "app/ui/workbench.hpp"

namespace sinew {

/// Under a unit's or a viseme's row: the turn and the move of each of its joints, and a list to add one from.
void drawJointRows(Workbench& bench, int control);

}  // namespace sinew
