#include "engine/core/text.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace sinew {

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower)
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    return lower;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view kSpace = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
    return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    for (std::size_t start = text.find_first_not_of(separators); start < text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
        parts.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return parts;
}

std::string joined(std::span<const std::string> parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) text.append(&part == parts.data() ? "" : separator).append(part);
    return text;
}

std::optional<double> parseNumber(std::string_view text) {
    std::string plain(text.substr(text.starts_with('+') ? 1 : 0));
    std::replace(plain.begin(), plain.end(), ',', '.');
    double value = 0;
    const auto [end, fault] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
    if (end != plain.data() + plain.size()) return std::nullopt;
    if (fault == std::errc::result_out_of_range && lowerCase(plain).find("e-") != std::string::npos) return 0.0;
    if (fault != std::errc() || !std::isfinite(value)) return std::nullopt;
    return value;
}

double usualFrameRate(double rate) {
    for (const double usual : {std::round(rate), std::round(rate * 1.001) * 1000 / 1001})
        if (std::abs(usual / rate - 1) < 2e-4) return usual;
    return rate;
}

std::optional<double> parseFrameRate(std::string_view text) {
    const std::size_t slash = text.find('/');
    const std::optional<double> frames = parseNumber(trimmed(text.substr(0, slash)));
    const std::optional<double> seconds =
        slash == std::string_view::npos ? 1 : parseNumber(trimmed(text.substr(slash + 1)));
    if (!frames || !seconds || *frames <= 0 || *seconds <= 0) return std::nullopt;
    for (const double whole : {24, 30, 48, 60, 120})
        if (const double ntsc = whole * 1000 / 1001; std::abs(*frames / *seconds - ntsc) < 0.005) return ntsc;
    return *frames / *seconds;
}

std::string decodeBase64(std::string_view text) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> values{};
    values.fill(-1);
    for (int value = 0; const unsigned char digit : kDigits) values[digit] = value++;
    std::string bytes;
    bytes.reserve(text.size() / 4 * 3 + 2);
    unsigned bits = 0;
    for (int held = 0; const unsigned char digit : text) {
        if (values[digit] < 0) continue;
        bits = bits << 6U | static_cast<unsigned>(values[digit]);
        if ((held += 6) >= 8) bytes += static_cast<char>(bits >> static_cast<unsigned>(held -= 8));
    }
    return bytes;
}

bool matchesPattern(std::string_view name, std::string_view pattern) {
    return name == pattern || fnmatch(std::string(pattern).c_str(), std::string(name).c_str(), FNM_NOESCAPE) == 0;
}

std::string mirroredName(std::string_view name) {
    using Words = std::array<std::string_view, 2>;
    const auto isLetter = [&](std::size_t i) {
        return i < name.size() && std::isalpha(static_cast<unsigned char>(name[i])) != 0;
    };
    for (const Words& words : {Words{"left", "right"}, {"Left", "Right"}, {"LEFT", "RIGHT"}, {"l", "r"}, {"L", "R"}}) {
        for (std::size_t at = name.size(); at-- > 0;) {
            for (int side = 0; side < 2; ++side) {
                const bool standsAlone = words[side].size() > 1 || (!isLetter(at - 1) && !isLetter(at + 1));
                if (standsAlone && name.substr(at).starts_with(words[side]))
                    return std::string(name).replace(at, words[side].size(), words[1 - side]);
            }
        }
    }
    return "";
}

std::string shellWord(std::string_view word) {
    const auto isPlain = [](unsigned char c) {
        return c < 128 && (std::isalnum(c) != 0 || std::string_view("_-+.,/:=@").find(c) != std::string_view::npos);
    };
    if (!word.empty() && std::ranges::all_of(word, isPlain)) return std::string(word);
    std::string quoted = "'";
    for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
    return quoted + "'";
}

std::string safeName(std::string name) {
    std::ranges::replace_if(
        name, [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; }, '_');
    return name.empty() || std::isdigit(name[0]) != 0 ? "_" + name : name;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t kLongest = 40;
    std::string shown(text.substr(0, kLongest));
    std::replace_if(
        shown.begin(), shown.end(), [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
    return text.size() > kLongest ? shown + "..." : shown;
}

}  // namespace sinew
