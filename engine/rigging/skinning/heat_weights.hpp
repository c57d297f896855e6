/// Skin weights by heat equilibrium (Baran and Popovic, "Automatic Rigging and Animation of 3D Characters", 2007):
/// each point is warmed by the nearest bone that it can see, and the heat spreads over the surface.
#pragma once

#include "engine/content/character.hpp"

namespace sinew {

/// The modelled bones as one mesh, which may be empty.
struct BoneSurface {
    TriangleMesh mesh;
    std::vector<int> joints;  ///< by triangle
};

/// Without bones in sight, the skeleton's own segments give the heat.
[[nodiscard]] Weights heatWeights(const TriangleMesh& surface, const Skeleton& skeleton, const BoneSurface& bones);

}  // namespace sinew
