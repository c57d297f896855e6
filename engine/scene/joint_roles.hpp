/// The joints of a clip that retargeting reads, by the names that a scene's joint map gives them.
#pragma once

#include "engine/content/humanoid.hpp"
#include "engine/scene/rig_edits.hpp"

namespace sinew {

/// Each role, as "left_elbow", with its joint in `humanoid`.
[[nodiscard]] std::vector<std::pair<std::string, int*>> jointRoles(Humanoid& humanoid);

/// What identifyHumanoid() finds, corrected by `map`. Throws an Error that begins with `source` if that is no humanoid.
[[nodiscard]] Humanoid mappedHumanoid(const Skeleton& skeleton, const JointMap& map, const std::string& source);

}  // namespace sinew
