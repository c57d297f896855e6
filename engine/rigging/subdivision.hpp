/// Catmull-Clark smoothing, through OpenSubdiv.
#pragma once

#include "engine/content/character.hpp"

namespace sinew {

struct Subdivided {
    Character character;  ///< its meshes, materials and surface only
    Weights stencils;     ///< for each new point, over the old ones
};

/// One level. Open edges keep their corners, and UV islands their outlines.
[[nodiscard]] Subdivided subdivide(const Character& coarse);

[[nodiscard]] std::vector<Vec3f> applyStencils(const Weights& stencils, std::span<const Vec3f> points);

}  // namespace sinew
