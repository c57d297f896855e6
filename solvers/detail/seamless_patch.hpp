/// Makes a scanned patch of skin fit to be scattered, as a TiledMap that shuffles.
#pragma once

#include <optional>

#include "solvers/geometry/grid.hpp"

namespace sinew {

/// A square from the patch, levelled, whose opposite edges are faded into each other. Nothing if they meet already, or
/// the patch is too small to spare them.
[[nodiscard]] std::optional<Grid<float>> seamlessPatch(const Grid<float>& patch);

}  // namespace sinew
