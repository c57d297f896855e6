#include "engine/output/maps/detail_image.hpp"

#include "engine/formats/image/image_reader.hpp"
#include "engine/rigging/relief_rig.hpp"

namespace sinew {

void writeDetailImages(MapFiles& files, const MapRequest& request, int frame, const UvLayout& layout,
                       const RenderSurface& surface, std::span<const float> heights) {
    constexpr int kIslandPadding = 16;  // texels
    constexpr float kPngSpan = 32;      // from black to white [mm]
    if (request.detail.empty()) return;
    // Rasterising a unit vector from each corner gives each texel's barycentric place.
    const std::vector<CornerStrains> corners(layout.charts.size(), {Vec3f::UnitX(), Vec3f::UnitY(), Vec3f::UnitZ()});
    const PathPattern pattern(request.detail);
    const bool isFloat = isExr(request.detail);
    for (int t = 0; t < (pattern.hasTile() ? count(layout.tiles) : 1); ++t) {
        const TexelWindow window =
            windowOver(request.region.value_or(regionOfTile(layout.tiles[t])), request.size, request.size);
        const auto file =
            files.open(pattern.at(frame, layout.tiles[t]),
                       {window.width, window.height, 1,
                        isFloat ? request.depth.value_or(PixelFormat::ExrHalf) : PixelFormat::Png16},
                       Fingerprint().add(bytesOf(layout.shapeNumbers())).add(std::as_bytes(heights)).add(window));
        if (!file) continue;
        Grid<float> pixels;
        for (int top = 0; top < window.height; top += kBandRows) {
            const int rows = std::min(kBandRows, window.height - top);
            const Grid<TensionTexel> places =
                rasteriseTension(layout.charts, corners, window.part(0, top, window.width, rows), kIslandPadding);
            pixels.reshape(window.width, rows);
#pragma omp parallel for
            for (int i = 0; i < count(places.cells); ++i) {
                const auto& [weights, chart] = places.cells[i];
                const float millimetres =
                    chart < 0 || heights.empty()
                        ? 0
                        : 1e3F * surface.relief->fine.valueAt(heights, layout.charts[chart].triangle, weights);
                pixels.cells[i] = isFloat ? millimetres : 0.5F + millimetres / kPngSpan;
            }
            file->write(pixels);
        }
        file->finish();
    }
}

}  // namespace sinew
