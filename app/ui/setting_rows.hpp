#pragma once

#include "app/ui/workbench.hpp"

namespace sinew {

/// A row for each of the scene's settings whose key starts with one of `prefixes`.
void drawSceneParams(Workbench& bench, std::initializer_list<std::string_view> prefixes);

/// A row that shows `channel` at the playhead. Once it has keys, moving it keys that frame. `held` is its value without
/// any.
void keyedRow(Workbench& bench, const ParamSpec& spec, const KeyChannel& channel, double held, double automatic = 0);
/// Likewise for a setting, of which `keys` are set together. The first is shown.
void settingRow(Workbench& bench, const ParamSpec& spec, const std::vector<std::string>& keys, double held,
                double automatic = 0);

/// The text last given for a setting of the lead muscle, or of the first if none is selected; else nothing.
[[nodiscard]] std::string muscleSettingText(const Workbench& bench, std::string_view key);
/// The whole keys of a setting of the edited muscles, from the lead one on, or of all if none is selected.
[[nodiscard]] std::vector<std::string> muscleKeys(const Workbench& bench, std::string_view key);
/// On those muscles. `place` names the panel in an error.
void setOnMuscles(Workbench& bench, std::string_view key, const std::string& value, const std::string& place,
                  int gesture);

/// For a weight that is 1 without keys: `keys`, or else what holds it at `held`.
[[nodiscard]] inline Curve weightKeys(const Curve& keys, double frame, double held) {
    return !keys.empty() || held == 1 ? keys : Curve(std::vector{std::pair(frame, held)});
}

}  // namespace sinew
