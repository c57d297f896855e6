#pragma once

#include "engine/content/character.hpp"

namespace sinew {

/// What CentredSkinning rotates each point about, in the bind pose.
[[nodiscard]] std::vector<Vec3f> rotationCentres(const TriangleMesh& skin, const Weights& weights,
                                                 const Skeleton& skeleton);

}  // namespace sinew
