#include "engine/scene/param.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "engine/core/error.hpp"
#include "engine/core/text.hpp"

namespace sinew {
namespace {

/// Units of one quantity, any of which may be typed for another.
constexpr std::array<std::array<Unit, 3>, 3> kRelatedUnits{
    {{kKilopascal, {"MPa", 1e6}, {"Pa"}}, {kMillimetre, {"cm", 1e-2}, {"m"}}, {kMillisecond, kSecond, kSecond}}};

std::optional<double> sizeOf(const std::string& typed, const Unit& usual) {
    if (typed.empty() || typed == lowerCase(usual.symbol)) return usual.size;
    for (const auto& related : kRelatedUnits) {
        if (std::ranges::find(related, usual.symbol, &Unit::symbol) == related.end()) continue;
        for (const Unit& unit : related)
            if (typed == lowerCase(unit.symbol)) return unit.size;
    }
    return std::nullopt;
}

}  // namespace

std::string ParamSpec::allowed() const {
    if (!choices.empty()) {
        const std::vector<std::string_view> words = split(choices, " ");
        return "one of " + joined(std::vector<std::string>(words.begin(), words.end()), ", ");
    }
    return fmt::format("{}{} to {}{}", whole ? "a whole number from " : "", format(valid.low), format(valid.high),
                       canBeAutomatic() ? ", or auto" : "");
}

double ParamSpec::parse(std::string_view text) const {
    const std::string typed = lowerCase(trimmed(text));
    const std::vector<std::string_view> words = split(choices, " ");
    if (const auto word = std::ranges::find(words, typed); word != words.end())
        return static_cast<double>(word - words.begin());
    if (canBeAutomatic() && typed == "auto") return kAutomatic;
    const std::size_t digits = typed.find_last_of("0123456789") + 1;
    const std::optional<double> number = parseNumber(std::string_view(typed).substr(0, digits));
    const std::optional<double> size = sizeOf(std::string(trimmed(std::string_view(typed).substr(digits))), unit);
    if (!choices.empty() || !number || !size)
        throw Error("\"{}\" is not understood. Give {}.", excerpt(text), allowed());
    const double value = *number * *size;
    const double limited = std::clamp(value, valid.low, valid.high);
    if (std::abs(value - limited) > 1e-12 * std::abs(limited) || (whole && value != std::round(value)))
        throw Error("{} is out of range. Give {}.", excerpt(text), allowed());
    return limited;
}

std::string ParamSpec::format(double value) const {
    if (!choices.empty()) return std::string(split(choices, " ").at(static_cast<std::size_t>(value)));
    if (canBeAutomatic() && value == kAutomatic) return "auto";
    return fmt::format("{:.12g}{}{}", value / unit.size, unit.symbol.empty() ? "" : " ", unit.symbol);
}

Curve ParamSpec::parseKeys(std::string_view text) const {
    if (!takesKeys()) throw Error("cannot change during a shot. Give {}.", allowed());
    std::map<double, double> keys;
    for (std::string_view pair : split(text, " \t;")) {
        if (pair.ends_with(',')) pair.remove_suffix(1);
        const std::vector<std::string_view> parts = split(pair, ":");
        const std::optional<double> frame = parts.size() == 2 ? parseNumber(parts[0]) : std::nullopt;
        if (!frame || lowerCase(parts[1]) == "auto")
            throw Error(R"("{}" is not a key. Give frames and values, with no space in a pair, such as "10:1 24:0.2".)",
                        excerpt(pair));
        if (!keys.emplace(*frame, parse(parts[1])).second)
            throw Error("there are two keys on frame {}. Keep one.", *frame);
    }
    return Curve(std::vector<std::pair<double, double>>(keys.begin(), keys.end()));
}

std::string ParamSpec::formatKeys(const Curve& keys) const {
    std::vector<std::string> pairs;
    for (const auto& [frame, value] : keys.points())
        pairs.push_back(fmt::format("{}:{:.6g}", frame, value / unit.size));
    return joined(pairs, " ");
}

}  // namespace sinew
