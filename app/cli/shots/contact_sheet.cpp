#include "app/cli/shots/contact_sheet.hpp"

#include "app/cli/console.hpp"
#include "app/cli/shots/picture.hpp"
#include "engine/core/text.hpp"
#include "engine/formats/image/image_reader.hpp"
#include "engine/formats/image/image_writer.hpp"

namespace sinew {
namespace {

constexpr int kSheetGap = 8;
constexpr int kLabelHeight = 40;
constexpr float kLabelSize = 20;

Picture blankBand(int width, int height) {
    return {width, height, std::vector(std::size_t{3} * width * height, 0.09F)};
}

void pasteImage(ImageReader& image, int left, Picture& band) {
    for (int y = 0; y < image.height; ++y)
        image.read(3,
                   std::span(band.rgb).subspan(std::size_t{3} * (y * band.width + left), std::size_t{3} * image.width));
}

}  // namespace

void runSheet(const SheetArguments& arguments) {
    constexpr int kMostColumns = 16;
    constexpr int kLargestCell = 4096;
    if (arguments.labels.size() != arguments.patterns.size()) throw Error("sheet: give a --label for each --row.");
    if (extensionOf(arguments.output) != ".png")
        throw Error("{}: a sheet's name ends in .png.", arguments.output.string());
    OutputSet outputs;
    std::vector<std::vector<int>> frames;
    int columns = 1;
    int cellWidth = 160;
    int cellHeight = 40;
    for (const Path& path : arguments.patterns) {
        const PathPattern pattern(path);
        columns = std::max(columns, count(frames.emplace_back(pattern.framesOnDisk())));
        if (columns > kMostColumns)
            throw Error("{}: has over {} frames. Give a few stills.", path.string(), kMostColumns);
        for (const int frame : frames.back()) {
            const std::unique_ptr<ImageReader> image = openImageReader(pattern.at(frame));
            if (std::max(image->width, image->height) > kLargestCell)
                throw Error("{}: is over {} pixels a side. Give smaller stills.", image->source, kLargestCell);
            cellWidth = std::max(cellWidth, image->width);
            cellHeight = std::max(cellHeight, image->height);
        }
    }
    const int width = columns * (cellWidth + kSheetGap) + kSheetGap;
    const int height = kLabelHeight + count(frames) * (kLabelHeight + cellHeight) + kSheetGap;
    const auto sheet = openImage(outputs.stage(arguments.output), {width, height, 3, PixelFormat::Png8});
    const Typeface typeface;
    const auto writeLabel = [&](const std::string& text, float grey) {
        Picture band = blankBand(width, kLabelHeight);
        const auto room = static_cast<float>(width - 2 * kSheetGap);
        const float size =
            std::clamp(0.99F * kLabelSize * room / (typeface.width(text, kLabelSize) + 1), 11.0F, kLabelSize);
        typeface.draw(typeface.shortened(text, size, room), kSheetGap, kLabelHeight - 10, size, grey, band);
        sheet->write(band.rgb);
    };
    writeLabel(arguments.title, 0.65F);
    std::vector<std::string> missing;
    for (int row = 0; row < count(frames); ++row) {
        writeLabel(arguments.labels[row], 1);
        Picture band = blankBand(width, cellHeight);
        for (int left = kSheetGap; const int frame : frames[row]) {
            pasteImage(*openImageReader(PathPattern(arguments.patterns[row]).at(frame)), left, band);
            typeface.draw(fmt::format("{:04}", frame), static_cast<float>(left + 10), 26, 16, 1, band);
            left += cellWidth + kSheetGap;
        }
        if (frames[row].empty()) {
            typeface.draw("No pictures", kSheetGap, 26, 16, 0.65F, band);
            missing.push_back(arguments.labels[row]);
        }
        sheet->write(band.rgb);
    }
    sheet->write(blankBand(width, kSheetGap).rgb);
    sheet->finish();
    printWritten(outputs.commit());
    if (!missing.empty()) throw Error("{}: has no pictures of {}.", arguments.output.string(), joined(missing, "; "));
}

}  // namespace sinew
