#pragma once

#include "engine/content/asset.hpp"
#include "engine/core/error.hpp"
#include "engine/core/files.hpp"

namespace sinew {

[[nodiscard]] bool isCharacterFile(const Path& path);

/// A glTF, VRM, FBX, OBJ or Collada file.
[[nodiscard]] Asset readAsset(const Path& path);

/// Reads one of those, or Alembic. Units and the up axis are those that the file declares, unless the figure's size or
/// stance shows them to be wrong or the format has none. Warns of what is not used.
[[nodiscard]] Character readCharacter(const Path& path, const Warn& warn);

/// Reads a file that was modelled in place on `character`. OBJ and Alembic declare no units or axes, so take its.
[[nodiscard]] Character readBeside(const Path& path, const Character& character);

/// Likewise, but a file that declares its units keeps them, whatever its size.
[[nodiscard]] Character readProp(const Path& path, const Character& character, const Warn& warn);

}  // namespace sinew
