/// Lines on standard error.
#pragma once

#include <string>

namespace sinew {

/// What clears a terminal's line of a progress bar; nothing if standard error is a file.
[[nodiscard]] std::string_view clearLine();

void printError(const std::string& message);
void printWarning(const std::string& message);

}  // namespace sinew
