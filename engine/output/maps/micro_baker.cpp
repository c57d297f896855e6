#include "engine/output/maps/micro_baker.hpp"

#include <omp.h>

#include "engine/output/maps/micro_pixels.hpp"
#include "engine/output/maps/tile_sampler.hpp"

namespace sinew {
namespace {

PixelFormat halfOrPng(const Path& path) { return isExr(path) ? PixelFormat::ExrHalf : PixelFormat::Png16; }

/// Microstructure is nearly noise, so compressing it saves little and triples the time. A large map is worth that.
ImageLayout heightLayout(const MapRequest& request, SampleType input, const TexelWindow& window) {
    const bool isLarge = std::max(window.width, window.height) > kLargestExactMap;
    const PixelFormat depth =
        request.depth.value_or(isLarge || input == SampleType::Half ? PixelFormat::ExrHalf : PixelFormat::ExrFloat);
    return {window.width, window.height, 1, isExr(request.micro) ? depth : PixelFormat::Png16,
            isLarge ? Compression::Piz : Compression::None};
}

}  // namespace

MicroBaker::MicroBaker(const MapRequest& request, MicroLook look, const SkinSource& skin, std::span<const int> tiles,
                       const Eigen::Vector2i& usualSize, int firstFrame, int frameCount, MapFiles& files, Warn warn)
    : request_(request), look_(std::move(look)), files_(files), warn_(std::move(warn)) {
    const std::array patterns{request.micro, request.normal, request.roughness};
    std::vector<int> numbers;
    for (const int tile : tiles) {
        if (look_.isGenerated() || !fileOfTile(look_.files.height, tile).empty())
            numbers.push_back(tile);
        else
            warn_(
                fmt::format("{}: has no tile {}, so that gets no microstructure.", look_.files.height.string(), tile));
    }
    if (numbers.empty()) throw Error("{}: has none of the tiles that are baked.", look_.files.height.string());
    for (const int tile : numbers)
        addTile(tile, skin, request.sizeIsDefault ? usualSize : Eigen::Vector2i::Constant(request.size));
    files.protect(look_.files.height);
    files.protect(look_.files.mask);
    for (const Path& pattern : patterns) files.check(pattern, firstFrame, frameCount, numbers);
    constexpr std::size_t kMostKeptTexels = 320 << 20U;  // one 16K map, with its margins
    if (frameCount > 1) keepingRoom_ = kMostKeptTexels;
    warnIfCoarse();
    filter_ = request.makeFilter ? request.makeFilter() : MicroFilter(filterMicrostructure);
}

void MicroBaker::addTile(int number, const SkinSource& skin, Eigen::Vector2i size) {
    const UvRegion region = request_.region.value_or(regionOfTile(number));
    const Path height = fileOfTile(look_.files.height, number);
    const Path mask = fileOfTile(look_.files.mask, number);
    if (mask.empty() && !look_.files.mask.empty())
        warn_(fmt::format("{}: has no tile {}, so nothing is masked there.", look_.files.mask.string(), number));
    if (!mask.empty()) (void)openImageReader(mask);
    if (!look_.tile) {
        const std::unique_ptr<ImageReader> image = openImageReader(height);
        if (request_.sizeIsDefault)
            size = region.sizes()
                       .cwiseProduct(Vec2(image->width, image->height))
                       .array()
                       .round()
                       .max(1)
                       .min(kLargestImage)
                       .cast<int>();
    }
    const TexelWindow window = windowOver(region, size.x(), size.y());
    const TexelSizes sizes = skin.charts.empty() ? TexelSizes{skin.texel, skin.texel} : texelSizes(skin.charts, window);
    Fingerprint inputs;
    inputs.add(window).add(bytesOf(look_.curves.alpha)).add(bytesOf(look_.curves.sigma)).addFile(height).addFile(mask);
    inputs.add({look_.tileSize, look_.metresPerUnit, skin.texel, static_cast<double>(request_.quality),
                request_.makeFilter ? 1.0 : 0.0});
    const std::map<int, Path> neighbours = neighbourTiles(look_.files.height, number, skin.charts);
    for (const auto& [other, file] : neighbours) inputs.addFile(file);
    tiles_.push_back({number, window, sizes, look_.tile ? Path() : height, mask, neighbours, inputs});
}

void MicroBaker::warnIfCoarse() const {
    const double wanted = look_.wantedTexel();
    const Tile& tile = *std::ranges::max_element(tiles_, {}, [](const Tile& each) { return each.sizes.typical; });
    const double texel = tile.sizes.typical;
    const double ownTexel = look_.tile
                                ? look_.tileTexel()
                                : texel * tile.window.texel.cwiseInverse().x() / openImageReader(tile.height)->width;
    const auto say = [&](const Path& path, double side, const std::string& remedy) {
        warn_(
            fmt::format("{}: too coarse to show the dynamic microstructure: a texel covers {:.0f} microns of skin, "
                        "and the effect needs about {:.0f}. {}",
                        path.string(), side * 1e6, wanted * 1e6, remedy));
    };
    const Path& filtered = !request_.micro.empty()                  ? request_.micro
                           : look_.tile || !request_.normal.empty() ? request_.normal
                                                                    : request_.roughness;
    if (look_.isTooCoarse(ownTexel))
        say(look_.isGenerated() ? "micro.tile_size" : look_.files.height, ownTexel,
            "Give a finer height map, or repeat one at a smaller tile size.");
    else if (look_.isTooCoarse(texel) && !filtered.empty())
        say(filtered, texel,
            fmt::format("Raise --map-size, bake a --map-region {:.2g} wide, or write --roughness-maps, which show it "
                        "at any size.",
                        tile.window.texel.x() * tile.window.width * wanted / texel));
}

std::unique_ptr<MapFile> MicroBaker::open(const Path& pattern, int frame, const Tile& tile, ImageLayout layout,
                                          Fingerprint inputs) {
    if (pattern.empty()) return nullptr;
    if (&pattern == &request_.roughness) {
        inputs.add({look_.settings.microRoughness});
        layout.angleChannel = 2;
    }
    return files_.open(PathPattern(pattern).at(frame, tile.number), std::move(layout), inputs);
}

SkinCells MicroBaker::cellsOf(const Tile& tile, const SkinSource& skin, int cellSize) const {
    return {skin,      tile.window,
            cellSize,  static_cast<float>(look_.settings.microStrength),
            tile.mask, regionOfTile(tile.number)};
}

/// Each run of cells on one island gets the map at that island's scale.
void MicroBaker::repeatHeights(const TexelWindow& window, const Grid<float>& metresPerUv, double usualMetresPerUv) {
    const int side = band_.cellSize();
    const int shift = band_.cellMargin() - band_.heightMargin();
    const auto scaleAt = [&](int x, int y) {
        return metresPerUv.at(std::clamp((x + shift) / side, 0, metresPerUv.width - 1),
                              std::clamp((y + shift) / side, 0, metresPerUv.height - 1));
    };
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < window.height; y += side) {
        for (int start = 0, end = 0; start < window.width; start = end) {
            const float scale = scaleAt(start, y);
            while (end < window.width && scaleAt(end, y) == scale) end += side;
            look_.tile->sample(window.part(start, y, end - start, side),
                               (scale > 0 ? scale : usualMetresPerUv) / look_.tileSize, &band_.heights.at(start, y),
                               window.width);
        }
    }
}

void MicroBaker::writeFiltered(int frame, const Tile& tile, const SkinSource& skin, const Fingerprint& inputs,
                               const ShareDone& progress) {
    const TexelWindow& window = tile.window;
    const bool isPng = !isExr(request_.micro);
    const auto footprints = [](int texels) { return (texels - 1) / kRoughnessFootprint + 1; };
    const auto heights = open(request_.micro, frame, tile, heightLayout(request_, look_.heightType, window), inputs);
    const auto normals =
        open(request_.normal, frame, tile, {window.width, window.height, 3, halfOrPng(request_.normal)}, inputs);
    const auto roughness =
        look_.tile
            ? nullptr
            : open(request_.roughness, frame, tile,
                   {footprints(window.width), footprints(window.height), 3, halfOrPng(request_.roughness)}, inputs);
    if (!heights && !normals && !roughness) return;

    const int border = normals || roughness ? kLargestBlock : 0;
    const bool centresHeights = isPng && look_.isGenerated();
    const auto metresPerUnit = static_cast<float>(look_.metresPerUnit);
    std::optional<SkinCells> cells;
    std::optional<TileSampler> image;
    Grid<float> metresPerUv, heightRows, normalRows, roughnessRows;
    for (int top = 0; top < window.height; top += kBandRows) {
        progress(static_cast<double>(top) / window.height);
        const int rows = std::min(kBandRows, window.height - top);
        band_.reshape(window.width + 2 * border, rows + 2 * border, request_.quality,
                      tile.sizes.finest > 0 ? look_.curves.widestSigma() / tile.sizes.finest : 0);
        const auto withMargin = [&](int margin) {
            return window.part(-border - margin, top - border - margin, band_.width + 2 * margin,
                               band_.height + 2 * margin);
        };
        // A band's size tells which border it was read with.
        Grid<float>& kept = keptHeights_[{tile.number, top}];
        const bool isKept = kept.width == band_.heights.width && kept.height == band_.heights.height;
        if (!isKept && !look_.tile && !image) image.emplace(tile.height, tile.number, tile.neighbours);
        if (isKept) std::swap(kept, band_.heights);
        // Decoding a PNG or a TIFF takes one thread, so the heights and the tension are read at once.
        auto sampling =
            std::async(image && top == 0 && omp_get_max_threads() > 1 ? std::launch::async : std::launch::deferred,
                       [&, threads = omp_get_max_threads()] {
                           omp_set_num_threads(threads);
                           if (image && !isKept) image->sample(withMargin(band_.heightMargin()), band_.heights);
                       });
        if (!cells) cells.emplace(cellsOf(tile, skin, band_.cellSize()));
        cells->fill(withMargin(band_.cellMargin()).coarser(band_.cellSize()), band_.cells, metresPerUv);
        sampling.get();
        if (look_.tile && !isKept)
            repeatHeights(withMargin(band_.heightMargin()), metresPerUv,
                          tile.sizes.typical / std::sqrt(window.texel.prod()));
        filter_(look_.curves, band_, filtered_);

        if (isKept) {
            std::swap(kept, band_.heights);
        } else if (band_.heights.cells.size() <= keepingRoom_) {
            keepingRoom_ -= band_.heights.cells.size();
            kept = band_.heights;
        }
        const FilteredBand band{band_, filtered_, border, window.width, rows};
        if (heights) {
            band.heightRows(centresHeights ? static_cast<float>(1e-6 / kWholeNumberSpan) : 1, centresHeights ? 0.5F : 0,
                            heightRows);
            const auto values = Eigen::ArrayXf::Map(heightRows.cells.data(), count(heightRows.cells));
            if (isPng && !hasClipped_ && (hasClipped_ = (values - 0.5F).abs().maxCoeff() > 0.5001F))
                warn_(heights->target.string() +
                      ": some heights lie outside 0 to 1, and are clipped. An .exr keeps them.");
            heights->write(heightRows);
        }
        if (normals) band.normalRows(metresPerUnit, normalRows), normals->write(normalRows);
        if (roughness) {
            band.roughnessRows(metresPerUnit, static_cast<float>(look_.settings.microRoughness), roughnessRows);
            roughness->write(roughnessRows);
        }
    }
    for (MapFile* file : {heights.get(), normals.get(), roughness.get()})
        if (file != nullptr) file->finish();
}

void MicroBaker::writePredictedRoughness(int frame, const Tile& tile, const SkinSource& skin, const Fingerprint& inputs,
                                         const ShareDone& progress) {
    const TexelWindow& window = tile.window;
    const auto file =
        open(request_.roughness, frame, tile, {window.width, window.height, 3, halfOrPng(request_.roughness)}, inputs);
    if (!file) return;
    const Grid<float>& heights = look_.tile->levels()[0];
    if (!gains_) gains_.emplace(look_.curves, heights, look_.tileTexel());
    const SlopeSpread rest = spreadOfMap(heights, static_cast<float>(look_.metresPerUnit / look_.tileTexel()));
    SkinCells source = cellsOf(tile, skin, std::max(window.width / 4096, 1));
    Grid<MicroCell> cells;
    Grid<float> metresPerUv, rows;
    for (int top = 0; top < window.height; top += kBandRows / 4) {
        progress(static_cast<double>(top) / window.height);
        source.fill(window.part(0, top, window.width, std::min(kBandRows / 4, window.height - top)), cells,
                    metresPerUv);
        predictedRoughnessRows(cells, *gains_, rest, static_cast<float>(look_.settings.microRoughness), rows);
        file->write(rows);
    }
    file->finish();
}

void MicroBaker::write(int frame, const std::function<SkinSource(int, Fingerprint&)>& skinOf,
                       const ShareDone& progress) {
    const bool predicts = look_.tile && !request_.roughness.empty();
    const double filtering = !predicts ? 1 : request_.micro.empty() && request_.normal.empty() ? 0 : 0.5;
    for (int t = 0; t < count(tiles_); ++t) {
        Fingerprint inputs = tiles_[t].inputs;
        inputs.add({look_.settings.microStrength});
        const SkinSource skin = skinOf(tiles_[t].number, inputs);
        const auto report = [&](double share) { progress((t + share) / count(tiles_)); };
        writeFiltered(frame, tiles_[t], skin, inputs, [&](double share) { report(filtering * share); });
        if (predicts)
            writePredictedRoughness(frame, tiles_[t], skin, inputs,
                                    [&](double share) { report(mix(filtering, 1.0, share)); });
    }
}

}  // namespace sinew
