/// Rigify drives its deform bones by constraints, so in an export the limbs hang from the root and not from the spine.
#pragma once

#include <optional>

#include "engine/content/character.hpp"

namespace sinew {

/// Whether the name is one of Rigify's for a deform bone, as "DEF-forearm.L" is.
[[nodiscard]] bool isDeformBoneName(std::string_view name);

struct ConnectedSkeleton {
    Skeleton skeleton;
    std::vector<int> sources;  ///< the number that each joint had
};

/// Gives each loose deform bone of a biped the parent that it has in the body. Nothing if there is none.
[[nodiscard]] std::optional<ConnectedSkeleton> connectLooseBones(const Skeleton& skeleton);

/// The same for a character's skeleton, and its weights with it.
void connectLooseBones(Character& character);

}  // namespace sinew
