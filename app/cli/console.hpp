/// What a command tells its terminal, and hears from it.
#pragma once

#include "app/messages.hpp"
#include "engine/output/bake/shot.hpp"

namespace sinew {

/// Draws a bar and the time left if standard error is a terminal. From now on an interrupt cancels the job instead of
/// killing it.
[[nodiscard]] Progress consoleProgress(std::string label);

/// One line on standard output that names the files, or the first and last of many.
void printWritten(const std::vector<Path>& files);

}  // namespace sinew
