#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfThreading.h>
#include <omp.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "engine/core/text.hpp"
#include "engine/formats/image/image_formats.hpp"

namespace sinew {
namespace {

/// With its dot; empty for the main layer.
std::string_view layerOf(std::string_view channel) { return channel.substr(0, channel.rfind('.') + 1); }

/// Programs name a channel "R", "r" or "red".
bool holds(std::string_view channel, std::string_view colour) {
    const std::string name = lowerCase(channel.substr(layerOf(channel).size()));
    return name == colour || name == colour.substr(0, 1);
}

bool isAlphaAlone(const Imf::ChannelList& channels) {
    for (auto channel = channels.begin(); channel != channels.end(); ++channel)
        if (!holds(channel.name(), "alpha")) return false;
    return true;
}

class ExrReader final : public ImageReader {
public:
    explicit ExrReader(const Path& path) {
        source = path.string();
        try {
            parts_ = std::make_unique<Imf::MultiPartInputFile>(path.c_str(), omp_get_max_threads());
            int part = 0;
            while (part < parts_->parts() && isAlphaAlone(parts_->header(part).channels())) ++part;
            file_ = std::make_unique<Imf::InputPart>(*parts_, part % parts_->parts());
        } catch (const std::exception& error) {
            fail(error.what());
        }
        const Imf::Header& header = file_->header();
        corner_ = header.dataWindow().min;
        setSize(header.dataWindow().size().x + 1LL, header.dataWindow().size().y + 1LL);
        if (header.dataWindow() != header.displayWindow())
            fail("its data window is cropped or shifted, or has overscan");
        skipsRows = header.compression() <= Imf::ZIPS_COMPRESSION && !header.hasTileDescription();
        constexpr int kWidestQuickRow = 2048;
        if (!skipsRows || width > kWidestQuickRow) shareThreadsWithExr();
        chooseChannels(header.channels());
        type = header.channels()[names_[0]].type == Imf::HALF ? SampleType::Half : SampleType::Float;
    }

private:
    /// Red, green and blue, or those of the first layer; else the first channel that is not alpha.
    void chooseChannels(const Imf::ChannelList& channels) {
        std::vector<std::string> names;
        for (auto channel = channels.begin(); channel != channels.end(); ++channel) names.emplace_back(channel.name());
        if (names.empty()) fail("it has no channels");
        const auto inLayer = [&](std::string_view layer, std::string_view colour) {
            return std::ranges::find_if(
                names, [&](const std::string& name) { return layerOf(name) == layer && holds(name, colour); });
        };
        const auto rank = [](const std::string& name) {
            return std::tuple(!holds(name, "red"), name != "Y", holds(name, "alpha"), name != "R");
        };
        names_.fill(std::ranges::min(names, {}, rank));
        const auto green = inLayer(layerOf(names_[0]), "green");
        const auto blue = inLayer(layerOf(names_[0]), "blue");
        hasColour = holds(names_[0], "red") && green != names.end() && blue != names.end();
        if (hasColour) names_ = {names_[0], *green, *blue};
    }

    void readRows(int firstRow, int channels, std::span<float> rows) override {
        const auto rowCount = static_cast<int>(rows.size() / width / channels);
        const Imath::V2i first(corner_.x, corner_.y + firstRow);
        try {
            Imf::FrameBuffer buffer;
            for (int c = 0; c < (hasColour ? channels : 1); ++c)
                buffer.insert(names_[c],
                              Imf::Slice::Make(Imf::FLOAT, &rows[c], first, width, rowCount, sizeof(float) * channels));
            file_->setFrameBuffer(buffer);
            file_->readPixels(first.y, first.y + rowCount - 1);
        } catch (const std::exception& error) {
            fail(error.what());
        }
        if (!hasColour && channels == 3)
            for (std::size_t i = 0; i < rows.size(); i += 3) rows[i + 1] = rows[i + 2] = rows[i];
    }

    std::unique_ptr<Imf::MultiPartInputFile> parts_;
    std::unique_ptr<Imf::InputPart> file_;  ///< the first that holds more than alpha
    Imath::V2i corner_;
    std::array<std::string, 3> names_;
};

}  // namespace

std::unique_ptr<ImageReader> openExrReader(const Path& path) { return std::make_unique<ExrReader>(path); }

void shareThreadsWithExr() {
    const int workers = omp_get_max_threads() > 1 ? omp_get_max_threads() : 0;
    if (Imf::globalThreadCount() != workers) Imf::setGlobalThreadCount(workers);
}

}  // namespace sinew
