#pragma once

#include "engine/formats/export/cache_writer.hpp"

namespace sinew {

/// Writes each mesh as /name/nameShape; docs/pipeline.md lists the attributes.
[[nodiscard]] std::unique_ptr<CacheWriter> openAlembic(const StagedPath& path, const CacheLayout& layout);

}  // namespace sinew
