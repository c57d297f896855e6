#pragma once

#include <fmt/core.h>

#include <functional>
#include <span>
#include <stdexcept>
#include <string>

namespace sinew {

/// A fault that the user can mend. Its message says where, what, and what to do next.
class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// Receives what the user should know but that stops nothing.
using Warn = std::function<void(const std::string&)>;

/// ` Did you mean "..."?` with the nearest of `known`, or nothing when none is near.
[[nodiscard]] std::string didYouMean(std::string_view typed, std::span<const std::string> known);

}  // namespace sinew
