#include <tiffio.h>

#include <cstring>

#include "engine/formats/image/image_formats.hpp"

namespace sinew {
namespace {

class TiffReader final : public ImageReader {
public:
    explicit TiffReader(const Path& path) {
        source = path.string();
        TIFFSetErrorHandler(nullptr);
        TIFFSetWarningHandler(nullptr);
        file_.reset(TIFFOpen(path.c_str(), "rm"));  // a mapped file would count as memory in use
        if (!file_) fail("its header is damaged");
        setSize(tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH), tag<std::uint32_t>(TIFFTAG_IMAGELENGTH));
        const int bits = tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
        const int format = tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
        if (format == SAMPLEFORMAT_UINT && (bits == 8 || bits == 16))
            type = bits == 8 ? SampleType::Byte : SampleType::Word;
        else if (format == SAMPLEFORMAT_IEEEFP && (bits == 16 || bits == 32))
            type = bits == 16 ? SampleType::Half : SampleType::Float;
        else
            fail("its samples are not 8 or 16-bit unsigned, half or float");
        const int colours = tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
        stride_ = tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
        hasColour = colours == PHOTOMETRIC_RGB && stride_ >= 3;
        whiteIsZero_ = colours == PHOTOMETRIC_MINISWHITE;
        if (colours > PHOTOMETRIC_RGB || stride_ > 8) fail("it is neither grey nor RGB");
        if (tag<std::uint16_t>(TIFFTAG_ORIENTATION) > ORIENTATION_TOPLEFT) fail("it is stored flipped or turned");
        sampleBytes_ = bits / 8;
        hasPlanes_ = stride_ > 1 && tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
        isTiled_ = TIFFIsTiled(file_.get()) != 0;
        const std::uint32_t columns = isTiled_ ? tag<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
        const std::uint32_t rows = isTiled_ ? tag<std::uint32_t>(TIFFTAG_TILELENGTH)
                                   : hasPlanes_
                                       ? std::min<std::uint32_t>(tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), height)
                                       : 1;
        if (std::min(columns, rows) < 1 || std::max(columns, rows) > kLargestImage) fail("its tiles are damaged");
        pieceWidth_ = static_cast<int>(columns);
        pieceRows_ = static_cast<int>(rows);
    }

private:
    template <class Value>
    [[nodiscard]] Value tag(std::uint32_t name) const {
        Value value = 0;
        TIFFGetFieldDefaulted(file_.get(), name, &value);
        return value;
    }

    [[nodiscard]] std::size_t pixelBytes() const { return static_cast<std::size_t>(stride_) * sampleBytes_; }

    /// Fills rows_ with whole pixels from the tiles, the strips or the one line that start at row `top`.
    void decodeRows(int top) {
        const std::size_t step = hasPlanes_ ? sampleBytes_ : pixelBytes();
        rows_.resize(pixelBytes() * width * pieceRows_);
        std::vector<std::byte> piece(step * pieceWidth_ * pieceRows_);
        TIFF* file = file_.get();
        for (int plane = 0; plane < (hasPlanes_ ? stride_ : 1); ++plane) {
            for (int left = 0; left < width; left += pieceWidth_) {
                const tmsize_t read = isTiled_ ? TIFFReadEncodedTile(file, TIFFComputeTile(file, left, top, 0, plane),
                                                                     piece.data(), std::ssize(piece))
                                      : hasPlanes_ ? TIFFReadEncodedStrip(file, TIFFComputeStrip(file, top, plane),
                                                                          piece.data(), std::ssize(piece))
                                                   : TIFFReadScanline(file, piece.data(), top, 0);
                if (read < 0) fail("it is damaged or cut short");
                const int columns = std::min(pieceWidth_, width - left);
                const int run = hasPlanes_ ? 1 : columns;
                for (std::size_t y = 0; y < static_cast<std::size_t>(pieceRows_); ++y)
                    for (int x = 0; x < columns; x += run)
                        std::memcpy(&rows_[(y * width + left + x) * pixelBytes() + plane * sampleBytes_],
                                    &piece[(y * pieceWidth_ + x) * step], run * step);
            }
        }
    }

    void readRows(int firstRow, int channels, std::span<float> rows) override {
        for (int y = firstRow; !rows.empty(); ++y, rows = rows.subspan(width * channels)) {
            if (y % pieceRows_ == 0) decodeRows(y);
            const std::span<float> row = rows.first(width * channels);
            convert(&rows_[pixelBytes() * width * (y % pieceRows_)], stride_, channels, row);
            if (whiteIsZero_)
                for (float& value : row) value = 1 - value;
        }
    }

    std::unique_ptr<TIFF, void (*)(TIFF*)> file_{nullptr, TIFFClose};
    int stride_ = 1;
    int sampleBytes_ = 1;
    int pieceWidth_ = 1;
    int pieceRows_ = 1;
    bool isTiled_ = false;
    bool hasPlanes_ = false;
    bool whiteIsZero_ = false;
    std::vector<std::byte> rows_;
};

}  // namespace

std::unique_ptr<ImageReader> openTiffReader(const Path& path) { return std::make_unique<TiffReader>(path); }

}  // namespace sinew
