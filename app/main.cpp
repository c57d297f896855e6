#include <csignal>

#include "app/cli/command_line.hpp"
#include "app/cli/console.hpp"

int main(int argc, char** argv) {
    std::signal(SIGXFSZ, SIG_IGN);  // a file-size limit is then a write error, which leaves nothing behind
    try {
        return sinew::runCommandLine(argc, argv);
    } catch (const std::exception& error) {
        sinew::printError(error.what());
        return 1;
    }
}
