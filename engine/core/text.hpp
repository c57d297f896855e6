/// Text helpers that do not depend on the locale.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sinew {

[[nodiscard]] std::string lowerCase(std::string_view text);
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// The non-empty runs between any of `separators`.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, std::string_view separators);
[[nodiscard]] std::string joined(std::span<const std::string> parts, std::string_view separator);

/// A finite number with a decimal point or comma. One too small for a double is 0.
[[nodiscard]] std::optional<double> parseNumber(std::string_view text);

/// The whole or NTSC rate that a file has rounded to `rate`, as 24000/1001 for 23.976; else `rate` itself.
[[nodiscard]] double usualFrameRate(double rate);

/// A number, or a fraction such as 24000/1001. 23.976, 29.97 and 59.94 stand for their fractions.
[[nodiscard]] std::optional<double> parseFrameRate(std::string_view text);

/// Without what is not a letter, a digit, + or /, so line ends and padding do no harm.
[[nodiscard]] std::string decodeBase64(std::string_view text);

/// Whether `name` fits `pattern`, in which `*` stands for any run of characters.
[[nodiscard]] bool matchesPattern(std::string_view name, std::string_view pattern);

/// The name of the part on the other side, as "calf.R" for "calf.L" or "RightArm" for "LeftArm"; else nothing.
[[nodiscard]] std::string mirroredName(std::string_view name);

/// `word` as a POSIX shell reads it back, in quotes if it needs them.
[[nodiscard]] std::string shellWord(std::string_view word);

/// What every importer and file system accepts: letters, digits and _, with no leading digit.
[[nodiscard]] std::string safeName(std::string name);

/// The start of `text`, safe to show in a message.
[[nodiscard]] std::string excerpt(std::string_view text);

}  // namespace sinew
