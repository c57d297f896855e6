#pragma once

#include "engine/formats/export/cache_writer.hpp"

namespace sinew {

/// Writes USD as text, with each mesh as /sinew/geo/name; docs/pipeline.md lists the attributes.
[[nodiscard]] std::unique_ptr<CacheWriter> openUsd(const StagedPath& path, const CacheLayout& layout);

}  // namespace sinew
