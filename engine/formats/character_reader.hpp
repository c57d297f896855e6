#pragma once

#include "engine/content/character.hpp"
#include "engine/core/error.hpp"
#include "engine/core/files.hpp"

namespace sinew {

inline constexpr int kMostCharacterMegabytes = 2000;
inline constexpr int kMostCharacterVertices = 20'000'000;
inline constexpr int kMostCharacterJoints = 5000;
inline constexpr int kMostFaceCorners = 1000;

[[nodiscard]] bool isCharacterFile(const Path& path);

/// Reads glTF, FBX, OBJ, Collada or Alembic. Units and the up axis are those that the file declares, unless the
/// figure's size or stance shows them to be wrong or the format has none. For `splitsSeams`, see restorePointOrder().
[[nodiscard]] Character readCharacter(const Path& path, const Warn& warn, bool splitsSeams = false);

/// Reads a file that was modelled in place on `character`. OBJ and Alembic declare no units or axes, so take its.
[[nodiscard]] Character readBeside(const Path& path, const Character& character, bool splitsSeams = false);

/// Likewise, but a file that declares its units keeps them, whatever its size.
[[nodiscard]] Character readProp(const Path& path, const Character& character, const Warn& warn);

}  // namespace sinew
