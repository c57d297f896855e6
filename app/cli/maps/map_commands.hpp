/// `sinew tension` and `sinew micro`. Each throws unless all its outputs are complete.
#pragma once

#include "engine/output/maps/map_jobs.hpp"

namespace sinew {

void runTension(const TensionJob& job, const Path& report);
void runMicro(const MicroJob& job, const Path& report);

}  // namespace sinew
