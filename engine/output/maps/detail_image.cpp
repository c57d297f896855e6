#include "engine/output/maps/detail_image.hpp"

#include "engine/output/maps/height_layers.hpp"
#include "engine/output/maps/image_sampler.hpp"
#include "engine/rigging/relief_rig.hpp"
#include "engine/rigging/wrinkle_rig.hpp"
#include "engine/runtime/wrinkles.hpp"

namespace sinew {
namespace {

/// One frame's heights [m] at any place on the charts.
class DetailSource {
public:
    DetailSource(const UvLayout& layout, const Model& model, const Frame& frame, std::span<const CornerStrains> strains)
        : charts_(layout.charts),
          model_(model),
          relief_(frame.detail),
          strains_(strains),
          gains_(model.surface->sampled(model.maps[kWrinkleMap])),
          wrinkled_(charts_.size(), -1) {
        const std::vector<FoldPair> folds = wrinkleFolds(model, frame);
        for (int c = 0; c < count(charts_) && !folds.empty(); ++c) {
            if (!hasWrinkles(charts_[c].points, folds)) continue;
            wrinkled_[c] = count(corners_);
            corners_.push_back(wrinkleCorners(charts_[c].points, model.surface->character.surface.points,
                                              model.wrinkles->waves(), folds));
        }
        inputs.add(bytesOf(layout.shapeNumbers())).add(bytesOf(relief_)).add(bytesOf(corners_)).add(bytesOf(wrinkled_));
    }

    /// The user's maps are given as displacement, compressed and stretched.
    [[nodiscard]] float at(int chart, const Vec3f& weights, const Vec3f& maps) const {
        const auto blend = [&](const auto& corners) {
            return (weights[0] * corners[0] + weights[1] * corners[1] + weights[2] * corners[2]).eval();
        };
        const Triangle& points = charts_[chart].points;
        float height = model_.surface->isSkin[points[0]] ? maps[0] : 0;
        if (!relief_.empty()) height += model_.surface->relief->fine.valueAt(relief_, charts_[chart].triangle, weights);
        if (wrinkled_[chart] >= 0) height += wrinkleHeight(blend(corners_[wrinkled_[chart]]));
        if (!maps.tail<2>().isZero(0) && model_.surface->isSkin[points[0]])
            height += static_cast<float>(model_.settings.wrinkleStrength) *
                      weights.dot(Vec3f(gains_[points[0]], gains_[points[1]], gains_[points[2]])) *
                      wrinkleMapShares(blend(strains_[chart])).dot(maps.tail<2>());
        return height;
    }

    Fingerprint inputs;

private:
    std::span<const ChartedTriangle> charts_;
    const Model& model_;
    std::span<const float> relief_;
    std::span<const CornerStrains> strains_;
    std::vector<float> gains_;
    std::vector<int> wrinkled_;  ///< by chart: its place in `corners_`, or -1
    std::vector<std::array<WrinkleSample, 3>> corners_;
};

/// One of the user's maps over one tile; 0 where there is none.
class UserHeights {
public:
    UserHeights(const Path& pattern, int tile, const LookSettings& settings, Fingerprint& inputs) {
        const Path file = fileOfTile(pattern, tile);
        if (file.empty()) return;
        scale_ = heightScaleOf(openImageReader(file)->holdsFloats(), settings);
        sampler_.emplace(file, regionOfTile(tile));
        inputs.addFile(file).add({scale_.x()});
    }

    void read(const TexelWindow& window) {
        if (!sampler_) return;
        band_.reshape(window.width, window.height);
        sampler_->sample(window, band_);
    }

    [[nodiscard]] float at(int texel) const { return sampler_ ? scale_.x() * (band_.cells[texel] - scale_.y()) : 0; }

private:
    std::optional<ImageSampler> sampler_;
    Vec2f scale_ = Vec2f::Zero();
    Grid<float> band_;
};

}  // namespace

void writeDetailImages(MapFiles& files, const MapRequest& request, const UvLayout& layout, const Model& model,
                       const Frame& frame, std::span<const CornerStrains> strains) {
    constexpr int kIslandPadding = 16;  // texels
    constexpr float kPngSpan = 32;      // from black to white [mm]
    if (request.detail.empty()) return;
    const DetailSource source(layout, model, frame, strains);
    const LookFiles& look = model.scene.actor().look;
    // Rasterising a unit vector from each corner gives each texel's barycentric place.
    const std::vector<CornerStrains> corners(layout.charts.size(), {Vec3f::UnitX(), Vec3f::UnitY(), Vec3f::UnitZ()});
    const PathPattern pattern(request.detail);
    const bool isFloat = isExr(request.detail);
    for (int t = 0; t < (pattern.hasTile() ? count(layout.tiles) : 1); ++t) {
        const int tile = layout.tiles[t];
        const TexelWindow window = windowOver(request.region.value_or(regionOfTile(tile)), request.size, request.size);
        Fingerprint inputs = source.inputs;
        if (!look.compressed.empty() || !look.stretched.empty())
            inputs.add(bytesOf(strains)).add(bytesOf(model.maps[kWrinkleMap])).add({model.settings.wrinkleStrength});
        std::vector<UserHeights> maps;
        for (const Path& map : {look.displacement, look.compressed, look.stretched})
            maps.emplace_back(map, tile, model.settings, inputs.add({0}));
        const auto file = files.open(pattern.at(frame.number, tile),
                                     {window.width, window.height, 1,
                                      isFloat ? request.depth.value_or(PixelFormat::ExrHalf) : PixelFormat::Png16},
                                     inputs.add(window));
        if (!file) continue;
        Grid<float> pixels;
        for (int top = 0; top < window.height; top += kBandRows) {
            const TexelWindow band = window.part(0, top, window.width, std::min(kBandRows, window.height - top));
            const Grid<TensionTexel> places = rasteriseTension(layout.charts, corners, band, kIslandPadding);
            for (UserHeights& map : maps) map.read(band);
            pixels.reshape(band.width, band.height);
#pragma omp parallel for schedule(dynamic, 4096)
            for (int i = 0; i < count(places.cells); ++i) {
                const TensionTexel& place = places.cells[i];
                const float millimetres =
                    place.triangle < 0
                        ? 0
                        : 1e3F * source.at(place.triangle, place.strain, {maps[0].at(i), maps[1].at(i), maps[2].at(i)});
                pixels.cells[i] = isFloat ? millimetres : 0.5F + millimetres / kPngSpan;
            }
            file->write(pixels);
        }
        file->finish();
    }
}

}  // namespace sinew
