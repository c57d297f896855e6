#pragma once

#include "engine/core/json_document.hpp"
#include "engine/scene/fix.hpp"

namespace sinew {

/// A fix is a member of "fixes", under its name.
[[nodiscard]] Fix readFix(const JsonValue& json);
[[nodiscard]] Json fixJson(const Fix& fix);

}  // namespace sinew
