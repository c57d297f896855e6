/// Finds the centreline and the sections of a closed mesh, or the fibres of a flat one, from its shape alone.
#pragma once

#include "engine/rigging/anatomy/muscle_layout.hpp"

namespace sinew {

/// By point, from 0 on `starts` to 1 on `ends`, by distances over the surface.
[[nodiscard]] std::vector<float> fractionsBetween(const TriangleMesh& mesh, std::span<const int> starts,
                                                  std::span<const int> ends);

/// The same, between the two points that are farthest apart.
[[nodiscard]] std::vector<float> fractionsAlong(const TriangleMesh& mesh);

/// Evenly spaced in `along`. The sections have the mesh's own areas, so they hold its volume.
[[nodiscard]] Fibre sliceTube(const TriangleMesh& mesh, std::span<const float> along, int nodeCount);

/// Whether the mesh is far wider than it is thick, and not just a strap.
[[nodiscard]] bool isFlat(const TriangleMesh& mesh, const Fibre& centreline);

struct SlicedSheet {
    std::vector<Fibre> fibres;
    std::vector<float> across;  ///< by point, from 0 at the first fibre to 1 at the last
};

[[nodiscard]] SlicedSheet sliceSheet(const TriangleMesh& mesh, std::span<const float> along);

}  // namespace sinew
