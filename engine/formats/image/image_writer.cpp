#include "engine/formats/image/image_writer.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStringAttribute.h>
#include <ImfTiledInputFile.h>
#include <ImfTiledOutputFile.h>
#include <half.h>

#include <array>

#include "engine/formats/image/image_formats.hpp"

namespace sinew {
namespace {

/// OpenEXR's own file stream hides an error in its last write.
class ExrStream final : public Imf::OStream {
public:
    explicit ExrStream(const StagedPath& path) : Imf::OStream(path.target.c_str()), file_(path) {}

    void write(const char* bytes, int size) override {
        file_.write(std::string_view(bytes, size));
        position_ += size;
    }
    std::uint64_t tellp() override { return position_; }
    void seekp(std::uint64_t position) override { file_.seek(position_ = position); }
    void close() { file_.close(); }

private:
    OutputFile file_;
    std::uint64_t position_ = 0;
};

Imf::PixelType exrTypeOf(const ImageLayout& layout) {
    return layout.format == PixelFormat::ExrHalf ? Imf::HALF : Imf::FLOAT;
}

std::string exrChannel(const ImageLayout& layout, int channel) {
    return {layout.channels == 1 ? 'Y' : "RGBA"[channel]};
}

Imf::Header exrHeaderOf(const ImageLayout& layout) {
    constexpr std::array kMethods{Imf::NO_COMPRESSION, Imf::ZIP_COMPRESSION, Imf::PIZ_COMPRESSION};
    if (layout.compression != Compression::None) shareThreadsWithExr();
    Imf::Header header(layout.width, layout.height);
    header.compression() = kMethods.at(static_cast<int>(layout.compression));
    // Four channels are tension, of which a reader often wants only some rows.
    if (layout.compression == Compression::Zip && layout.channels == 4 && !layout.isTiled)
        header.compression() = Imf::ZIPS_COMPRESSION;
    if (!layout.note.empty()) header.insert(kNoteKey, Imf::StringAttribute(layout.note));
    header.zipCompressionLevel() = 1;
    for (int c = 0; c < layout.channels; ++c)
        header.channels().insert(exrChannel(layout, c), Imf::Channel(exrTypeOf(layout)));
    return header;
}

/// Over `rows` of `width` pixels from row `top` on, or over their copy in `halves`.
Imf::FrameBuffer exrBufferOf(const ImageLayout& layout, std::span<const float> rows, int width, int top,
                             std::vector<Imath::half>& halves) {
    const bool isHalf = exrTypeOf(layout) == Imf::HALF;
    if (isHalf) halves.assign(rows.begin(), rows.end());
    Imf::FrameBuffer buffer;
    for (int c = 0; c < layout.channels; ++c)
        buffer.insert(exrChannel(layout, c),
                      Imf::Slice::Make(exrTypeOf(layout), isHalf ? static_cast<const void*>(&halves[c]) : &rows[c],
                                       {0, top}, width, std::ssize(rows) / width / layout.channels,
                                       (isHalf ? sizeof(Imath::half) : sizeof(float)) * layout.channels));
    return buffer;
}

class ExrWriter final : public ImageWriter {
public:
    ExrWriter(const StagedPath& path, const ImageLayout& layout)
        : stream_(path), layout_(layout), file_(std::make_unique<Imf::OutputFile>(stream_, exrHeaderOf(layout))) {}

    void write(std::span<const float> rows) override {
        file_->setFrameBuffer(exrBufferOf(layout_, rows, layout_.width, file_->currentScanLine(), halves_));
        file_->writePixels(static_cast<int>(rows.size()) / layout_.width / layout_.channels);
    }

    void finish() override {
        file_.reset();
        stream_.close();
    }

private:
    ExrStream stream_;
    ImageLayout layout_;
    std::vector<Imath::half> halves_;
    std::unique_ptr<Imf::OutputFile> file_;
};

/// Each mip level holds rows only until they fill a row of tiles, and then hands their means on to the next.
class TiledExrWriter final : public ImageWriter {
public:
    TiledExrWriter(const StagedPath& path, const ImageLayout& layout) : stream_(path), layout_(layout) {
        Imf::Header header = exrHeaderOf(layout);
        header.setTileDescription({kTileSide, kTileSide, Imf::MIPMAP_LEVELS, Imf::ROUND_DOWN});
        header.lineOrder() = Imf::RANDOM_Y;
        file_ = std::make_unique<Imf::TiledOutputFile>(stream_, header);
        levels_.resize(file_->numLevels());
    }

    void write(std::span<const float> rows) override {
        const std::size_t length = static_cast<std::size_t>(layout_.width) * layout_.channels;
        for (; !rows.empty(); rows = rows.subspan(length)) addRow(0, rows.first(length));
    }

    void finish() override {
        file_.reset();
        stream_.close();
    }

private:
    static constexpr int kTileSide = 64;

    struct Level {
        std::vector<float> rows;
        int top = 0;  ///< the first of those
    };

    void addRow(int number, std::span<const float> row) {
        Level& level = levels_[number];
        level.rows.insert(level.rows.end(), row.begin(), row.end());
        const auto held = static_cast<int>(level.rows.size() / row.size());
        if (held < kTileSide && level.top + held < file_->levelHeight(number)) return;
        const int width = file_->levelWidth(number);
        file_->setFrameBuffer(exrBufferOf(layout_, level.rows, width, level.top, halves_));
        file_->writeTiles(0, file_->numXTiles(number) - 1, level.top / kTileSide, level.top / kTileSide, number);
        for (int y = 0;
             number + 1 < std::ssize(levels_) && y < held && (level.top + y) / 2 < file_->levelHeight(number + 1);
             y += 2)
            addRow(number + 1,
                   halvedRow(&level.rows[y * row.size()], &level.rows[std::min(y + 1, held - 1) * row.size()], width));
        level.top += held;
        level.rows.clear();
    }

    [[nodiscard]] std::vector<float> halvedRow(const float* upper, const float* lower, int width) const {
        const int channels = layout_.channels;
        const int next = width > 1 ? channels : 0;
        std::vector<float> row(static_cast<std::size_t>(std::max(width / 2, 1)) * channels);
        for (int i = 0; i < std::ssize(row); ++i) {
            const int first = 2 * i - i % channels;
            row[i] = i % channels == layout_.angleChannel
                         ? upper[first]
                         : (upper[first] + upper[first + next] + lower[first] + lower[first + next]) / 4;
        }
        return row;
    }

    ExrStream stream_;
    ImageLayout layout_;
    std::vector<Level> levels_;
    std::vector<Imath::half> halves_;
    std::unique_ptr<Imf::TiledOutputFile> file_;
};

}  // namespace

std::unique_ptr<ImageWriter> openImage(const StagedPath& path, const ImageLayout& layout) {
    if (layout.format == PixelFormat::Png8 || layout.format == PixelFormat::Png16) return openPngWriter(path, layout);
    if (layout.isTiled) return std::make_unique<TiledExrWriter>(path, layout);
    return std::make_unique<ExrWriter>(path, layout);
}

bool isImageWithNote(const Path& path, const std::string& note) {
    if (std::error_code fault; !std::filesystem::is_regular_file(path, fault)) return false;
    std::ifstream file(path, std::ios::binary);
    std::string bytes(1024, ' ');
    file.read(bytes.data(), std::ssize(bytes));
    if (bytes.find(note) == std::string::npos) return false;
    if (bytes.starts_with("\x89PNG")) {
        file.clear();
        bytes.resize(8);
        return file.seekg(-8, std::ios::end).read(bytes.data(), 8) && bytes.starts_with("IEND");
    }
    try {
        Imf::InputFile image(path.c_str());
        if (image.header().hasTileDescription()) {
            Imf::TiledInputFile tiles(path.c_str());
            float unused = 0;
            Imf::FrameBuffer buffer;
            buffer.insert("unused", Imf::Slice::Make(Imf::FLOAT, &unused, {0, 0}, 1, 1));
            tiles.setFrameBuffer(buffer);
            tiles.readTile(0, 0, tiles.numLevels() - 1);  // the last that was written
            return tiles.isComplete();
        }
        const char* lastRows = nullptr;
        int size = 0;
        image.rawPixelData(image.header().dataWindow().max.y, lastRows, size);
        return image.isComplete();
    } catch (const std::exception&) {
        return false;
    }
}

}  // namespace sinew
