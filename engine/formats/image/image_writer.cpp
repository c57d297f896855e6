#include "engine/formats/image/image_writer.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStringAttribute.h>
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

class ExrWriter final : public ImageWriter {
public:
    ExrWriter(const StagedPath& path, const ImageLayout& layout) : stream_(path), layout_(layout) {
        constexpr std::array kMethods{Imf::NO_COMPRESSION, Imf::ZIP_COMPRESSION, Imf::PIZ_COMPRESSION};
        if (layout.compression != Compression::None) shareThreadsWithExr();
        Imf::Header header(layout.width, layout.height);
        header.compression() = kMethods.at(static_cast<int>(layout.compression));
        // Four channels are tension, of which a reader often wants only some rows.
        if (layout.compression == Compression::Zip && layout.channels == 4)
            header.compression() = Imf::ZIPS_COMPRESSION;
        if (!layout.note.empty()) header.insert(kNoteKey, Imf::StringAttribute(layout.note));
        header.zipCompressionLevel() = 1;
        for (int c = 0; c < layout.channels; ++c) header.channels().insert(channelName(c), Imf::Channel(pixelType()));
        file_ = std::make_unique<Imf::OutputFile>(stream_, header);
    }

    void write(std::span<const float> rows) override {
        if (!isHalf()) return encode(rows);
        halves_.assign(rows.begin(), rows.end());
        encode<Imath::half>(halves_);
    }
    void finish() override {
        file_.reset();
        stream_.close();
    }

private:
    [[nodiscard]] bool isHalf() const { return layout_.format == PixelFormat::ExrHalf; }
    [[nodiscard]] Imf::PixelType pixelType() const { return isHalf() ? Imf::HALF : Imf::FLOAT; }
    [[nodiscard]] std::string channelName(int channel) const { return {layout_.channels == 1 ? 'Y' : "RGBA"[channel]}; }

    template <class Sample>
    void encode(std::span<const Sample> rows) {
        const int rowCount = static_cast<int>(rows.size()) / layout_.width / layout_.channels;
        Imf::FrameBuffer buffer;
        for (int c = 0; c < layout_.channels; ++c)
            buffer.insert(channelName(c), Imf::Slice::Make(pixelType(), &rows[c], {0, file_->currentScanLine()},
                                                           layout_.width, rowCount, sizeof(Sample) * layout_.channels));
        file_->setFrameBuffer(buffer);
        file_->writePixels(rowCount);
    }

    ExrStream stream_;
    ImageLayout layout_;
    std::vector<Imath::half> halves_;
    std::unique_ptr<Imf::OutputFile> file_;
};

}  // namespace

std::unique_ptr<ImageWriter> openImage(const StagedPath& path, const ImageLayout& layout) {
    if (layout.format == PixelFormat::Png8 || layout.format == PixelFormat::Png16) return openPngWriter(path, layout);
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
        const char* lastRows = nullptr;
        int size = 0;
        image.rawPixelData(image.header().dataWindow().max.y, lastRows, size);
        return image.isComplete();
    } catch (const std::exception&) {
        return false;
    }
}

}  // namespace sinew
