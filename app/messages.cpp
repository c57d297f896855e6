#include "app/messages.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace sinew {

std::string_view clearLine() { return isatty(STDERR_FILENO) != 0 ? "\r\x1b[K" : ""; }

void printError(const std::string& message) { fmt::print(stderr, "{}sinew: {}\n", clearLine(), message); }

void printWarning(const std::string& message) { printError("warning: " + message); }

}  // namespace sinew
