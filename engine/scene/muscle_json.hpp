/// A TD's own and edited muscles in a scene file.
#pragma once

#include "engine/core/json_document.hpp"
#include "engine/scene/scene.hpp"

namespace sinew {

[[nodiscard]] std::vector<DeclaredMuscle> readDeclaredMuscles(const JsonValue& list);
[[nodiscard]] Json declaredMusclesJson(const std::vector<DeclaredMuscle>& muscles);

[[nodiscard]] std::vector<MuscleEdit> readMuscleEdits(const JsonValue& list);
[[nodiscard]] Json muscleEditsJson(const std::vector<MuscleEdit>& edits);

}  // namespace sinew
