#include "engine/formats/image/image_reader.hpp"

#include <half.h>
#include <stb/stb_image.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "engine/core/error.hpp"
#include "engine/formats/image/image_formats.hpp"

namespace sinew {
namespace {

constexpr int kLargestWholeImage = 16384;  // pixels a side, where all are held at once

void requireImageSide(const std::string& source, std::int64_t side, int largest) {
    if (side > largest) throw Error("{}: is over {} pixels a side. Give a smaller image.", source, largest);
}

/// Decodes the whole image at the start.
class StbReader final : public ImageReader {
public:
    StbReader(std::string_view bytes, const std::string& name) {
        source = name;
        if (bytes.starts_with("RIFF") && bytes.substr(0, 12).ends_with("WEBP")) fail("it is a WebP, which is not read");
        const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
        const auto size = static_cast<int>(bytes.size());
        if (stbi_info_from_memory(data, size, &width, &height, &stride_) == 0) fail(stbi_failure_reason());
        requireImageSide(source, std::max(width, height), kLargestWholeImage);
        type = stbi_is_16_bit_from_memory(data, size) != 0 ? SampleType::Word : SampleType::Byte;
        if (type == SampleType::Word)
            pixels_.reset(stbi_load_16_from_memory(data, size, &width, &height, &stride_, 0));
        else
            pixels_.reset(stbi_load_from_memory(data, size, &width, &height, &stride_, 0));
        if (!pixels_) fail(stbi_failure_reason());
        setSize(width, height);
        hasColour = stride_ >= 3;
        hasAlpha = stride_ % 2 == 0;
    }

private:
    void readRows(int firstRow, int channels, std::span<float> rows) override {
        const std::size_t rowBytes = static_cast<std::size_t>(width) * stride_ * (type == SampleType::Word ? 2 : 1);
        convert(static_cast<const std::byte*>(pixels_.get()) + firstRow * rowBytes, stride_, channels, rows);
    }

    int stride_ = 0;
    std::unique_ptr<void, void (*)(void*)> pixels_{nullptr, stbi_image_free};
};

template <class Sample>
void convertSamples(const void* samples, int stride, int channelStep, int channels, float white, std::span<float> out) {
    const auto* from = static_cast<const Sample*>(samples);
    const std::size_t pixels = out.size() / channels;
    if (float* to = out.data(); stride == channels) {
#pragma omp simd
        for (std::size_t i = 0; i < out.size(); ++i) to[i] = static_cast<float>(from[i]) / white;
        return;
    }
    for (int c = 0; c < channels; ++c)
        for (std::size_t i = 0; i < pixels; ++i)
            out[i * channels + c] =
                static_cast<float>(from[i * stride + (c == 3 ? stride - 1 : c * channelStep)]) / white;
}

bool allFinite(std::span<const float> values) {
    const float* data = values.data();
    float zero = 0;
#pragma omp simd reduction(+ : zero)
    for (std::size_t i = 0; i < values.size(); ++i) zero += data[i] * 0;
    return zero == 0;
}

}  // namespace

void ImageReader::read(int channels, std::span<float> rows) {
    const int firstRow = std::exchange(nextRow_, nextRow_ + static_cast<int>(rows.size() / width / channels));
    readRows(firstRow, channels, rows);
    if (!holdsFloats() || allFinite(rows)) return;
    const auto pixel =
        (std::ranges::find_if(rows, [](float v) { return !std::isfinite(v); }) - rows.begin()) / channels;
    throw Error("{}: the pixel in column {}, row {} is not a number. Repair it.", source, pixel % width,
                firstRow + pixel / width);
}

void ImageReader::setSize(std::int64_t columns, std::int64_t rows) {
    if (std::min(columns, rows) < 1) fail("it has no pixels");
    requireImageSide(source, std::max(columns, rows), kLargestImage);
    width = static_cast<int>(columns);
    height = static_cast<int>(rows);
}

void ImageReader::fail(std::string_view cause) const {
    throw Error("{}: cannot be read as an image ({}). Save it again as PNG, TIFF or EXR.", source, cause);
}

void ImageReader::convert(const void* samples, int stride, int channels, std::span<float> out) const {
    const int step = hasColour ? 1 : 0;
    if (type == SampleType::Byte) convertSamples<std::uint8_t>(samples, stride, step, channels, 255, out);
    if (type == SampleType::Word) convertSamples<std::uint16_t>(samples, stride, step, channels, 65535, out);
    if (type == SampleType::Half) convertSamples<Imath::half>(samples, stride, step, channels, 1, out);
    if (type == SampleType::Float) convertSamples<float>(samples, stride, step, channels, 1, out);
}

std::unique_ptr<ImageReader> openImageReader(const Path& path) {
    constexpr int kMostStreamedMegabytes = 20'000;
    constexpr int kMostWholeMegabytes = 1000;
    requireFile(path, kMostStreamedMegabytes);
    std::string start(4, ' ');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    if (start == "v/1\x01") return openExrReader(path);
    if (start.starts_with("II") || start.starts_with("MM")) return openTiffReader(path);
    if (start.ends_with("PNG"))
        if (auto reader = openPngReader(path)) return reader;
    return openImageBytes(readBytes(path, kMostWholeMegabytes), path.string());
}

std::unique_ptr<ImageReader> openImageBytes(std::string_view bytes, const std::string& source) {
    return std::make_unique<StbReader>(bytes, source);
}

Grid<float> readImage(const Path& path) {
    const std::unique_ptr<ImageReader> reader = openImageReader(path);
    requireImageSide(path.string(), std::max(reader->width, reader->height), kLargestWholeImage);
    Grid<float> image(reader->width, reader->height);
    reader->read(1, image.cells);
    return image;
}

}  // namespace sinew
