#pragma once

#include "engine/content/asset.hpp"
#include "engine/core/files.hpp"

namespace sinew {

/// FBX 7, binary or text. A material's texture is its path as the file stores it.
[[nodiscard]] Asset readFbx(std::string_view bytes, const Path& path);

}  // namespace sinew
