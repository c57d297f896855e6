#pragma once

#include "engine/error.hpp"
#include "engine/io/files.hpp"
#include "engine/rig/character.hpp"

namespace sinew {

inline constexpr int kMostCharacterMegabytes = 2000;
inline constexpr int kMostCharacterVertices = 20'000'000;
inline constexpr int kMostCharacterJoints = 5000;
inline constexpr int kMostFaceCorners = 1000;

[[nodiscard]] bool isCharacterFile(const Path& path);

/// Reads glTF, FBX, OBJ or Collada. Units and the up axis are those that the file declares, unless the figure's size
/// or stance shows them to be wrong or the format has none.
[[nodiscard]] Character readCharacter(const Path& path, const Warn& warn);

}  // namespace sinew
