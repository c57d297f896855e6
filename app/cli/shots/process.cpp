#include "app/cli/shots/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>

#include "engine/core/error.hpp"

namespace sinew {
namespace {

std::vector<char*> pointersTo(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1, nullptr);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    return pointers;
}

}  // namespace

Process::Process(std::vector<std::string> command, Pipe pipe, std::string_view advice, const Path& log) {
    std::signal(SIGPIPE, SIG_IGN);
    std::array ends{-1, -1};
    if (pipe != Pipe::None && pipe2(ends.data(), O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category());
    const int theirs = pipe == Pipe::Input ? STDIN_FILENO : STDOUT_FILENO;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (pipe != Pipe::None) posix_spawn_file_actions_adddup2(&actions, ends[theirs], theirs);
    if (!log.empty()) {
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    }
    const int fault = posix_spawnp(&id_, command[0].c_str(), &actions, nullptr, pointersTo(command).data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[theirs]);
    pipe_ = ends[1 - theirs];
    if (fault == 0) return;
    close(pipe_);
    throw Error("{} cannot be started: {}. {}", command[0], std::generic_category().message(fault), advice);
}

Process::~Process() {
    if (!status_) kill(id_, SIGTERM);
    wait();
}

bool Process::write(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = ::write(pipe_, bytes.data(), bytes.size());
        if (written < 0) return false;
        bytes = bytes.subspan(written);
    }
    return true;
}

std::string Process::readAll() const {
    std::string text;
    std::array<char, 4096> part{};
    for (ssize_t got = 0; (got = read(pipe_, part.data(), part.size())) > 0;) text.append(part.data(), got);
    return text;
}

bool Process::wait() {
    close(std::exchange(pipe_, -1));
    if (!status_) waitpid(id_, &status_.emplace(-1), 0);
    return status_ == 0;
}

bool Process::isRunning() {
    if (int status = -1; !status_ && waitpid(id_, &status, WNOHANG) != 0) status_ = status;
    return !status_;
}

Path ownProgram() { return std::filesystem::read_symlink("/proc/self/exe"); }

void restart(std::vector<std::string> arguments) {
    execv(ownProgram().c_str(), pointersTo(arguments).data());
    throw Error("{} cannot be started: {}.", ownProgram().string(), std::generic_category().message(errno));
}

}  // namespace sinew
