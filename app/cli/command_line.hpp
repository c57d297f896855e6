#pragma once

namespace sinew {

/// Returns the exit status, or throws.
[[nodiscard]] int runCommandLine(int argc, char** argv);

}  // namespace sinew
