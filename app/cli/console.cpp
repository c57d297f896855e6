#include "app/cli/console.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace sinew {
namespace {

std::atomic<bool> interrupted = false;

std::string_view clearLine() { return isatty(STDERR_FILENO) != 0 ? "\r\x1b[K" : ""; }

}  // namespace

void printError(const std::string& message) { fmt::print(stderr, "{}sinew: {}\n", clearLine(), message); }

void printWarning(const std::string& message) { printError("warning: " + message); }

Progress consoleProgress(std::string label) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP})
        if (std::signal(signal, [](int) { interrupted = true; }) == SIG_IGN)
            std::signal(signal, SIG_IGN);  // as under nohup
    return [label = std::move(label)](int done, int total) {
        constexpr long kWidth = 30;
        if (!clearLine().empty())
            fmt::print(stderr, "{}{} [{:<{}}] {}/{}", clearLine(), label, std::string(kWidth * done / total, '='),
                       kWidth, done, total);
        return !interrupted;
    };
}

void printWritten(const std::vector<Path>& files) {
    fmt::print(stderr, "{}", clearLine());
    if (files.size() == 1) fmt::print("Wrote {}\n", files[0].string());
    if (files.size() > 1)
        fmt::print("Wrote {} files, from {} to {}\n", files.size(), files.front().string(), files.back().string());
}

}  // namespace sinew
