// PNG libraries deflate on one thread, which would take most of a bake. Runs of rows can be deflated apart and joined.
#include <omp.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <new>

#include "engine/formats/image/image_formats.hpp"

namespace sinew {
namespace {

std::string bigEndian(std::uint64_t value) {
    return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U), static_cast<char>(value >> 8U),
            static_cast<char>(value)};
}

std::string pngChunk(std::string_view type, std::string_view data) {
    std::string chunk = bigEndian(data.size()).append(type).append(data);
    return chunk += bigEndian(crc32_z(0, reinterpret_cast<const Bytef*>(&chunk[4]), chunk.size() - 4));
}

/// Blocks that end on a whole byte, and are not the last. Empty if memory ran out.
std::string deflated(std::vector<Bytef>& bytes, int level) {
    z_stream stream{};
    // Maps and pictures repeat too little for a search to pay: runs alone are about as small, and far quicker.
    if (deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL, Z_RLE) != Z_OK) return {};
    constexpr int kFlushBytes = 16;
    std::string blocks(deflateBound(&stream, bytes.size()) + kFlushBytes, '\0');
    stream.next_in = bytes.data();
    stream.avail_in = static_cast<uInt>(bytes.size());
    stream.next_out = reinterpret_cast<Bytef*>(blocks.data());
    stream.avail_out = static_cast<uInt>(blocks.size());
    deflate(&stream, Z_SYNC_FLUSH);
    blocks.resize(stream.total_out);
    deflateEnd(&stream);
    return blocks;
}

class PngWriter final : public ImageWriter {
public:
    PngWriter(const StagedPath& path, const ImageLayout& layout)
        : file_(path),
          layout_(layout),
          rowSamples_(layout.width * layout.channels),
          sampleBytes_(layout.format == PixelFormat::Png8 ? 1 : 2) {
        constexpr std::array<char, 5> kColourTypes{0, 0, 4, 2, 6};
        const std::string form{static_cast<char>(8 * sampleBytes_), kColourTypes.at(layout.channels), 0, 0, 0};
        file_.write("\x89PNG\r\n\x1a\n" + pngChunk("IHDR", bigEndian(layout.width) + bigEndian(layout.height) + form));
        if (!layout.note.empty()) file_.write(pngChunk("tEXt", std::string(kNoteKey) + '\0' + layout.note));
        file_.write(pngChunk("IDAT", "\x78\x01"));
    }

    void write(std::span<const float> rows) override {
        constexpr int kRunRows = 32;
        const auto rowCount = static_cast<int>(rows.size() / rowSamples_);
        struct Run {
            std::string chunk;
            uLong checksum = 0;
            z_off_t size = 0;
        };
        std::vector<Run> runs((rowCount + kRunRows - 1) / kRunRows);
#pragma omp parallel for schedule(dynamic) num_threads(threads_)
        for (int r = 0; r < static_cast<int>(runs.size()); ++r) {
            std::vector<Bytef> bytes = filtered(rows.subspan(static_cast<std::size_t>(r) * kRunRows * rowSamples_),
                                                std::min(kRunRows, rowCount - r * kRunRows));
            const std::string blocks = deflated(bytes, layout_.compression == Compression::None ? 0 : 1);
            if (!blocks.empty())
                runs[r] = {pngChunk("IDAT", blocks), adler32_z(1, bytes.data(), bytes.size()), std::ssize(bytes)};
        }
        for (const Run& run : runs) {
            if (run.chunk.empty()) throw std::bad_alloc();
            file_.write(run.chunk);
            checksum_ = adler32_combine(checksum_, run.checksum, run.size);
        }
    }

    void finish() override {
        const std::string lastBlock{3, 0};
        file_.write(pngChunk("IDAT", lastBlock + bigEndian(checksum_)) + pngChunk("IEND", ""));
        file_.close();
    }

private:
    /// The first row as it is, and each other less the one above.
    [[nodiscard]] std::vector<Bytef> filtered(std::span<const float> rows, int rowCount) const {
        const std::size_t stride = 1 + static_cast<std::size_t>(rowSamples_) * sampleBytes_;
        const float white = sampleBytes_ == 1 ? 255 : 65535;
        std::vector<Bytef> bytes(stride * rowCount);
        for (int y = 0; y < rowCount; ++y) {
            Bytef* to = &bytes[y * stride + 1];
            for (const float value : rows.subspan(static_cast<std::size_t>(y) * rowSamples_, rowSamples_)) {
                const auto sample = static_cast<unsigned>(2 * white * std::min(std::max(0.0F, value), 1.0F) + 1) / 2;
                if (sampleBytes_ == 2) *to++ = static_cast<Bytef>(sample >> 8U);
                *to++ = static_cast<Bytef>(sample);
            }
        }
        constexpr Bytef kUpFilter = 2;
        for (int y = rowCount - 1; y > 0; --y) {
            Bytef* row = &bytes[y * stride];
            const Bytef* above = row - stride;
#pragma omp simd
            for (std::size_t i = 1; i < stride; ++i) row[i] -= above[i];
            row[0] = kUpFilter;
        }
        return bytes;
    }

    OutputFile file_;
    ImageLayout layout_;
    int rowSamples_;
    int sampleBytes_;
    int threads_ = omp_get_max_threads();  ///< of the thread that opened it; another may write
    uLong checksum_ = 1;
};

}  // namespace

std::unique_ptr<ImageWriter> openPngWriter(const StagedPath& path, const ImageLayout& layout) {
    return std::make_unique<PngWriter>(path, layout);
}

}  // namespace sinew
