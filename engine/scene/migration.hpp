/// Brings the scenes of earlier releases up to date as they are read.
#pragma once

#include <optional>
#include <string>

namespace sinew {

/// What a setting of a format 1 scene is now. Such a scene spells out every setting, so a value that was the default
/// then was not chosen, and becomes today's default; or nothing, if the setting is gone.
[[nodiscard]] std::optional<std::string> migrateFormat1Setting(const std::string& key, const std::string& value);

}  // namespace sinew
