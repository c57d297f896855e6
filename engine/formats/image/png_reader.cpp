#include <spng.h>

#include <cstdio>

#include "engine/formats/image/image_formats.hpp"

namespace sinew {
namespace {

class PngReader final : public ImageReader {
public:
    explicit PngReader(const Path& path) : file_(std::fopen(path.c_str(), "rb"), std::fclose) {
        source = path.string();
        check(spng_set_png_file(context_.get(), file_.get()));
        check(spng_get_ihdr(context_.get(), &header_));
        setSize(header_.width, header_.height);
        hasColour = (header_.color_type & SPNG_COLOR_TYPE_TRUECOLOR) != 0;
        stride_ = (hasColour ? 3 : 1) + ((header_.color_type & SPNG_COLOR_TYPE_GRAYSCALE_ALPHA) != 0 ? 1 : 0);
        hasAlpha = stride_ % 2 == 0;
        type = header_.bit_depth == 16 ? SampleType::Word : SampleType::Byte;
    }

    [[nodiscard]] bool hasPlainRows() const {
        return header_.interlace_method == 0 && header_.bit_depth >= 8 && header_.color_type != SPNG_COLOR_TYPE_INDEXED;
    }

private:
    void readRows(int firstRow, int channels, std::span<float> rows) override {
        if (firstRow == 0) check(spng_decode_image(context_.get(), nullptr, 0, SPNG_FMT_PNG, SPNG_DECODE_PROGRESSIVE));
        std::vector<std::uint16_t> row(static_cast<std::size_t>(width) * stride_);
        for (; !rows.empty(); rows = rows.subspan(width * channels)) {
            check(spng_decode_row(context_.get(), row.data(), row.size() * header_.bit_depth / 8));
            convert(row.data(), stride_, channels, rows.first(width * channels));
        }
    }

    void check(int code) const {
        if (code != 0 && code != SPNG_EOI) fail(spng_strerror(code));
    }

    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context_{spng_ctx_new(0), spng_ctx_free};
    spng_ihdr header_{};
    int stride_ = 1;
};

}  // namespace

std::unique_ptr<ImageReader> openPngReader(const Path& path) {
    auto reader = std::make_unique<PngReader>(path);
    return reader->hasPlainRows() ? std::move(reader) : nullptr;
}

}  // namespace sinew
