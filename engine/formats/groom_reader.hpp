/// Reads Alembic curves as hair.
#pragma once

#include "engine/content/character.hpp"
#include "engine/content/groom.hpp"
#include "engine/core/files.hpp"

namespace sinew {

inline constexpr int kMostGroomPoints = 5'000'000;

/// They were modelled in place on `character`, in its units and axes. Control points are taken for points of the
/// strand.
[[nodiscard]] Groom readGroom(const Path& path, const Character& character);

}  // namespace sinew
