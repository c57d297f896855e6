/// Images read a band of rows at a time, top row first.
#pragma once

#include <memory>

#include "engine/core/files.hpp"
#include "solvers/geometry/grid.hpp"

namespace sinew {

inline constexpr int kLargestImage = 32768;  ///< pixels a side

enum class SampleType { Byte, Word, Half, Float };

class ImageReader {
public:
    virtual ~ImageReader() = default;

    /// The next whole rows, with `channels` interleaved: 1 for red or grey, 3 for RGB, and 4 if it `hasAlpha`. Whole
    /// numbers become 0 to 1, with no gamma applied. Throws at a value that is not a number.
    void read(int channels, std::span<float> rows);

    /// Leaves rows unread, which only a reader that `skipsRows` may do.
    void skip(int rows) { nextRow_ += rows; }

    std::string source;  ///< the file, for messages
    int width = 0;
    int height = 0;
    bool hasColour = false;
    bool hasAlpha = false;  ///< of a PNG or a TGA
    bool skipsRows = false;
    SampleType type = SampleType::Byte;

    [[nodiscard]] bool holdsFloats() const { return type == SampleType::Half || type == SampleType::Float; }

protected:
    /// Throws if it is over the limit.
    void setSize(std::int64_t columns, std::int64_t rows);
    [[noreturn]] void fail(std::string_view cause) const;
    /// From pixels of `stride` samples of the image's type.
    void convert(const void* samples, int stride, int channels, std::span<float> out) const;

private:
    virtual void readRows(int firstRow, int channels, std::span<float> rows) = 0;

    int nextRow_ = 0;
};

/// A PNG, TIFF, EXR, JPEG or TGA, whatever its name.
[[nodiscard]] std::unique_ptr<ImageReader> openImageReader(const Path& path);

/// A PNG or JPEG that another file holds.
[[nodiscard]] std::unique_ptr<ImageReader> openImageBytes(std::string_view bytes, const std::string& source);

/// The red or grey channel, whole.
[[nodiscard]] Grid<float> readImage(const Path& path);

}  // namespace sinew
