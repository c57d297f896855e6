/// The joints of a clip that retargeting reads, by the names that a scene's joint map gives them.
#pragma once

#include "engine/content/humanoid.hpp"
#include "engine/scene/rig_edits.hpp"

namespace sinew {

/// Each role, as "left_elbow", with its joint in `rig`.
[[nodiscard]] std::vector<std::pair<std::string, int*>> jointRoles(Tetrapod& rig);

/// `found`, corrected by `map`. Throws an Error that begins with `source` if a map leaves it incomplete.
[[nodiscard]] Tetrapod mappedTetrapod(const Skeleton& skeleton, Tetrapod found, const JointMap& map,
                                      const std::string& source);

}  // namespace sinew
