#pragma once

#include "solvers/geometry/mesh_geometry.hpp"
#include "solvers/geometry/weights.hpp"

namespace sinew {

/// A mesh on some of another's points.
struct Decimated {
    TriangleMesh mesh;
    std::vector<int> sources;  ///< by point, the original's
    Weights interpolation;     ///< by original point, over these; empty where it has no triangle
};

/// Merges points along the surface until they lie `spacings` [m] apart, which is given by point. Parts that merely
/// touch stay apart, and a mesh that is coarser than that is kept. Points that face alike and lie close are numbered
/// together. With a `flatSpacing` over 1, corners are kept first, and points that add nothing to the shape lie that
/// many times farther apart. Cutting a mesh's shorter edges then does not change the result.
[[nodiscard]] Decimated decimate(const TriangleMesh& mesh, std::span<const float> spacings, float flatSpacing = 1);

}  // namespace sinew
