#pragma once

#include "engine/content/asset.hpp"
#include "engine/core/files.hpp"

namespace sinew {

/// glTF 2, as text or binary. Only its default scene is read. Other files are looked for beside `path`.
[[nodiscard]] Asset readGltf(std::string_view bytes, const Path& path);

}  // namespace sinew
