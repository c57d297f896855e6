#include "app/cli/console.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <utility>

namespace sinew {
namespace {

std::atomic<bool> interrupted = false;

/// Judges by the last 15 to 30 seconds, so that loading, and frames that were skipped, are soon forgotten.
class Pace {
public:
    std::string timeLeft(double share) {
        const double now = std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
        if (older_.share < 0) older_ = newer_ = {now, share};
        if (now - newer_.time > 15) older_ = std::exchange(newer_, {now, share});
        if (now - older_.time < 0.5 || share <= older_.share) return "";
        const long seconds = std::lround((1 - share) * (now - older_.time) / (share - older_.share));
        if (seconds < 3600) return fmt::format(", {}:{:02} left", seconds / 60, seconds % 60);
        return fmt::format(", {} h {} min left", seconds / 3600, seconds / 60 % 60);
    }

private:
    struct Mark {
        double time = 0;  ///< [s]
        double share = -1;
    };
    Mark older_, newer_;
};

}  // namespace

Progress consoleProgress(std::string label) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP})
        if (std::signal(signal, [](int) { interrupted = true; }) == SIG_IGN)
            std::signal(signal, SIG_IGN);  // as under nohup
    return [label = std::move(label), pace = Pace()](int done, int total) mutable {
        constexpr int kWidth = 30;
        const double share = static_cast<double>(done) / total;
        if (!clearLine().empty())
            fmt::print(stderr, "{}{} [{:<{}}] {:.0f}%{}", clearLine(), label,
                       std::string(static_cast<int>(kWidth * share), '='), kWidth, std::floor(100 * share),
                       pace.timeLeft(share));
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
