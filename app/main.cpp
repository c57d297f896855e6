#include <csignal>
#include <cstdlib>

#include "app/cli/command_line.hpp"
#include "app/cli/console.hpp"
#include "app/cli/shots/process.hpp"

namespace {

/// By default an idle OpenMP thread spins for milliseconds, and starves another job on the same cores. This many turns
/// still bridge the gaps between a step's loops. Huge pages spare a launch most of its page faults. The libraries read
/// these settings before main(), hence the restart.
void tuneLibraries(int argc, char** argv) {
    if (std::getenv("OMP_WAIT_POLICY") != nullptr || std::getenv("GOMP_SPINCOUNT") != nullptr) return;
    setenv("GOMP_SPINCOUNT", "2000", 1);
    setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", 0);
    sinew::restart({argv, argv + argc});
}

}  // namespace

int main(int argc, char** argv) {
    std::signal(SIGXFSZ, SIG_IGN);  // a file-size limit is then a write error, which leaves nothing behind
    try {
        tuneLibraries(argc, argv);
        return sinew::runCommandLine(argc, argv);
    } catch (const std::exception& error) {
        sinew::printError(error.what());
        return 1;
    }
}
