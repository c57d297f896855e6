/// The formats behind openImageReader() and openImage().
#pragma once

#include "engine/formats/image/image_reader.hpp"
#include "engine/formats/image/image_writer.hpp"

namespace sinew {

[[nodiscard]] std::unique_ptr<ImageReader> openExrReader(const Path& path);
[[nodiscard]] std::unique_ptr<ImageReader> openTiffReader(const Path& path);
/// Null for a PNG that is interlaced, or has a palette or under 8 bits: openImageBytes() reads those.
[[nodiscard]] std::unique_ptr<ImageReader> openPngReader(const Path& path);

inline constexpr const char* kNoteKey = "sinew";

[[nodiscard]] std::unique_ptr<ImageWriter> openPngWriter(const StagedPath& path, const ImageLayout& layout);

/// Lets OpenEXR use as many threads as OpenMP may. For short or uncompressed rows, waking them costs more than it
/// saves.
void shareThreadsWithExr();

}  // namespace sinew
