/// Images written a band of rows at a time, top row first.
#pragma once

#include <memory>

#include "engine/core/files.hpp"

namespace sinew {

enum class PixelFormat { Png8, Png16, ExrHalf, ExrFloat };

enum class Compression { None, Zip, Piz };

struct ImageLayout {
    int width;
    int height;
    int channels;  ///< 1 (grey), 3 (RGB) or 4 (RGBA)
    PixelFormat format;
    Compression compression = Compression::Zip;  ///< a PNG takes Piz as Zip
    std::string note = {};                       ///< for the header
    bool isTiled = false;                        ///< of an EXR: in tiles, with mip levels
    int angleChannel = -1;                       ///< one that wraps, so that mip levels do not average it
};

class ImageWriter {
public:
    virtual ~ImageWriter() = default;
    /// Whole rows, channels interleaved. PNG holds 0 to 1, with no gamma applied.
    virtual void write(std::span<const float> rows) = 0;
    virtual void finish() = 0;
};

[[nodiscard]] std::unique_ptr<ImageWriter> openImage(const StagedPath& path, const ImageLayout& layout);

/// Whether `path` is a whole image that was written with this note.
[[nodiscard]] bool isImageWithNote(const Path& path, const std::string& note);

}  // namespace sinew
