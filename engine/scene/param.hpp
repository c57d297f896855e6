/// A parameter is declared once; the scene file, the window's panels, --set and the reference all read that.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/scene/curve.hpp"

namespace sinew {

/// How a value is shown and typed. Declarations and settings hold SI.
struct Unit {
    std::string_view symbol;
    double size = 1;
};
inline constexpr Unit kPlain{""};
inline constexpr Unit kKilopascal{"kPa", 1e3};
inline constexpr Unit kMillimetre{"mm", 1e-3};
inline constexpr Unit kMillisecond{"ms", 1e-3};
inline constexpr Unit kSecond{"s"};
inline constexpr Unit kNewtonPerMetre{"N/m"};

/// What an edit makes out of date; each stage includes those after it. Skin and face never push the muscles.
enum class Stage { Rig, Motion, Place, Surface, Muscles, Skin, Garments, Look };

struct Range {
    double low;
    double high;
};

/// The value of a parameter that is set to "auto".
inline constexpr double kAutomatic = -1;

/// Whether a setting's text holds keys, and not one value.
[[nodiscard]] inline bool isKeys(std::string_view text) { return text.find(':') != std::string_view::npos; }

struct ParamSpec {
    std::string_view key;
    std::string_view label;
    Unit unit = kPlain;
    double initial = 0;
    Range slider{0, 1};
    Range valid{0, 1};
    Stage invalidates = Stage::Muscles;
    std::string_view choices = {};  ///< words between spaces; the value is then the chosen word's number
    bool whole = false;
    std::string_view tooltip;

    [[nodiscard]] bool canBeAutomatic() const { return initial == kAutomatic; }

    /// A bare number is in `unit`. Throws an Error that says what is allowed.
    [[nodiscard]] double parse(std::string_view text) const;
    /// Whether it may change during a shot.
    [[nodiscard]] bool takesKeys() const {
        return invalidates >= Stage::Muscles && (invalidates != Stage::Look || !canBeAutomatic()) && choices.empty() &&
               !whole && !key.starts_with("solver.") && !key.starts_with("face.");
    }
    /// Pairs of a frame and a value, as in "10:1 24:0.2". Throws as parse() does.
    [[nodiscard]] Curve parseKeys(std::string_view text) const;
    [[nodiscard]] std::string formatKeys(const Curve& keys) const;
    /// What parse() reads back, with its unit.
    [[nodiscard]] std::string format(double value) const;
    [[nodiscard]] std::string allowed() const;
};

/// Binds a declaration to its member, which may be a number, a count, a switch or an enum of the choices.
template <class Settings>
struct Param {
    template <class Value, class Owner>
    Param(Value Owner::*member, const ParamSpec& declared)
        : get([member](const Settings& settings) { return static_cast<double>(settings.*member); }),
          set([member](Settings& settings, double value) { settings.*member = static_cast<Value>(value); }),
          spec(declared) {}
    /// From a parameter of one of `Settings`' bases.
    template <class Base>
    explicit Param(const Param<Base>& other) : get(other.get), set(other.set), spec(other.spec) {}

    std::function<double(const Settings&)> get;
    std::function<void(Settings&, double)> set;
    ParamSpec spec;
};

}  // namespace sinew
