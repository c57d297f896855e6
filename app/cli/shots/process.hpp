#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/core/files.hpp"

namespace sinew {

/// Another program, started without a shell, so that its arguments stay text. It does not outlive this object.
class Process {
public:
    enum class Pipe { None, Input, Output };

    /// If it cannot start, the Error ends in `advice`. With `log`, its output and errors go to that file.
    Process(std::vector<std::string> command, Pipe pipe, std::string_view advice, const Path& log = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// False once it has stopped reading.
    [[nodiscard]] bool write(std::span<const std::byte> bytes) const;
    [[nodiscard]] std::string readAll() const;
    /// Closes the pipe, and returns whether it succeeded.
    bool wait();
    [[nodiscard]] bool isRunning();

private:
    int id_ = 0;
    int pipe_ = -1;
    std::optional<int> status_;
};

/// The running program's file.
[[nodiscard]] Path ownProgram();

/// Replaces this program by itself with other arguments, the first of which is its name.
[[noreturn]] void restart(std::vector<std::string> arguments);

}  // namespace sinew
