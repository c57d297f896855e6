#include "engine/output/maps/micro_look.hpp"

#include "engine/core/json_document.hpp"
#include "engine/output/maps/tile_files.hpp"
#include "solvers/detail/pore_map.hpp"
#include "solvers/detail/seamless_patch.hpp"

namespace sinew {

std::string_view foreheadAsset();

namespace {

std::vector<Vec2f> readKnots(const JsonValue& list, Range values, double unit) {
    std::vector<Vec2f> knots;
    for (const JsonValue& knot : list.elements()) {
        const std::vector<JsonValue> pair = knot.elements();
        if (pair.size() != 2) knot.fail("give a ratio and a value.");
        knots.emplace_back(pair[0].number(0.1, 10), pair[1].number(values.low, values.high) * unit);
        if (knots.size() > 1 && knots.back().x() < knots[knots.size() - 2].x())
            knot.fail("give the ratios in rising order.");
    }
    if (knots.empty() || count(knots) > kMostCurveKnots) list.fail(fmt::format("give 1 to {} knots.", kMostCurveKnots));
    return knots;
}

/// One that does not tile is scattered.
std::shared_ptr<const TiledMap> readRepeatingMap(const Path& path) {
    Grid<float> heights = readImage(path);
    std::optional<Grid<float>> patch = seamlessPatch(heights);
    return patch ? std::make_shared<TiledMap>(*std::move(patch), true)
                 : std::make_shared<TiledMap>(std::move(heights), false);
}

}  // namespace

MicroCurves readMicroCurves(const Path& path) {
    const JsonDocument document(path.empty() ? std::string(foreheadAsset()) : readText(path, 1), path.string());
    const JsonValue root = document.root();
    root.allowOnly({"alpha", "sigma_microns"});
    MicroCurves curves{readKnots(root.at("alpha"), {-10, 1}, 1), readKnots(root.at("sigma_microns"), {0, 1000}, 1e-6)};
    if (std::abs(curveAt(curves.alpha, 1)) > 1e-3F)
        root.at("alpha").fail("it must be 0 at a ratio of 1, or skin at rest would change. Add the knot [1, 0].");
    return curves;
}

MicroLook::MicroLook(const LookSettings& wanted, const LookFiles& wantedFiles, const MicroLook* previous)
    : settings(wanted), files(wantedFiles), curves(readMicroCurves(files.curves)), tileSize(settings.microTileSize) {
    if (isGenerated()) {
        tile = {std::shared_ptr<void>(), &poreMap()};
        if (tileSize == kAutomatic) tileSize = kPoreMapSize;
        metresPerUnit = 1e-6;
    } else {
        const std::unique_ptr<ImageReader> image = openImageReader(firstFileOf(files.height));
        heightType = image->type;
        metresPerUnit = image->holdsFloats() ? 1e-6 : kWholeNumberSpan;
        const bool repeats = tileSize != kAutomatic && !PathPattern(files.height).hasTile();
        if (repeats && std::max(image->width, image->height) > kLargestTile)
            throw Error("{}: is over {} pixels a side, too large to repeat. Crop it, or leave the tile size on auto.",
                        image->source, kLargestTile);
        if (repeats && previous != nullptr && previous->tile && previous->files.height == files.height)
            tile = previous->tile;
        else if (repeats)
            tile = readRepeatingMap(image->source);
        if (tile) tileSize *= static_cast<double>(tile->levels()[0].width) / image->width;
    }
    if (settings.microHeightScale != kAutomatic) metresPerUnit = settings.microHeightScale;
}

}  // namespace sinew
