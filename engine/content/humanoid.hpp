/// Recognises the skeleton of a person.
#pragma once

#include "engine/content/tetrapod.hpp"

namespace sinew {

/// Finds two pairs of mirrored limbs from the skeleton's branching and bone lengths, in any pose; names settle what
/// structure leaves open. A lone arm is recognised by its names.
[[nodiscard]] Tetrapod identifyHumanoid(const Skeleton& skeleton);

/// The same, but nothing for a quadruped.
[[nodiscard]] Tetrapod standingHumanoid(const Skeleton& skeleton);

/// The quarter or half turn that stands a humanoid along +Y; none for any other skeleton.
[[nodiscard]] Mat3 uprightRotation(const Skeleton& skeleton);

/// The first joint below `ancestor` whose name gives it `role`, or -1.
[[nodiscard]] int findBelow(const Skeleton& skeleton, int ancestor, JointRole role);

}  // namespace sinew
