#pragma once

#include "app/ui/workbench.hpp"

namespace sinew {

/// A row for each of the scene's settings whose key starts with one of `prefixes`.
void drawSceneParams(Workbench& bench, std::initializer_list<std::string_view> prefixes);

/// The text last given for a setting of the lead muscle, or of the first if none is selected; else nothing.
[[nodiscard]] std::string muscleSettingText(const Workbench& bench, std::string_view key);

/// On the edited muscles, or on all if none is selected. `place` names the panel in an error.
void setOnMuscles(Workbench& bench, std::string_view key, const std::string& value, const std::string& place,
                  int gesture);

}  // namespace sinew
