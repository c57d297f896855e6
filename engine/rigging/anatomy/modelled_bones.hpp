/// Binds a TD's bone meshes to the skeleton, by where they lie.
#pragma once

#include "engine/rigging/anatomy/bone.hpp"
#include "engine/rigging/anatomy/modelled_parts.hpp"

namespace sinew {

/// Needs no skin weights, so the bones can be used to make those.
[[nodiscard]] std::vector<Bone> bindBones(std::vector<ModelledPart> parts, const Skeleton& skeleton,
                                          const Tetrapod& humanoid, const DeformJoints& deformJoints);

}  // namespace sinew
