#pragma once

#include "app/ui/workbench.hpp"

namespace sinew {

/// The last notice or a hint, then what is loading or where the time goes.
void drawStatus(Workbench& bench);

}  // namespace sinew
