#include "engine/output/maps/skin_cells.hpp"

namespace sinew {

SkinCells::SkinCells(const SkinSource& source, const TexelWindow& map, int cellSize, float strength, const Path& mask,
                     const UvRegion& maskRegion)
    : source_(source), map_(map), strength_(strength) {
    if (!source.tensionImage.empty())
        tension_.emplace(source.tensionImage, (map.width - 1) / cellSize + 1, (map.height - 1) / cellSize + 1);
    if (!mask.empty()) mask_.emplace(mask, maskRegion);
}

void SkinCells::fill(const TexelWindow& window, Grid<MicroCell>& cells, Grid<float>& metresPerUv) {
    constexpr int kPaddingCells = 4;
    const Vec2 mapSize = map_.texel.cwiseProduct(Vec2(map_.width, map_.height));
    const Vec2f texelsPerUv = Vec2(1 / map_.texel.x(), -1 / map_.texel.y()).cast<float>();
    const Grid<TensionTexel> skin = source_.charts.empty()
                                        ? Grid<TensionTexel>()
                                        : rasteriseTension(source_.charts, source_.strains, window, kPaddingCells);
    Grid<float> mask(window.width, window.height, 1);
    if (mask_) mask_->sample(window, mask);
    if (!source_.reserves.empty()) {
        const Grid<TensionTexel> reserves = rasteriseTension(source_.charts, source_.reserves, window, kPaddingCells);
        for (int i = 0; i < count(mask.cells); ++i) mask.cells[i] *= reserves.cells[i].strain.x();
    }
    cells.reshape(window.width, window.height);
    metresPerUv.reshape(window.width, window.height);
#pragma omp parallel for
    for (int y = 0; y < window.height; ++y) {
        for (int x = 0; x < window.width; ++x) {
            MicroCell& cell = cells.at(x, y) = {};
            metresPerUv.at(x, y) = 0;
            Mat2f uvPerMetre;
            if (source_.charts.empty()) {
                uvPerMetre = (map_.texel / source_.texel).cast<float>().asDiagonal();
            } else if (const TensionTexel& texel = skin.at(x, y); texel.triangle >= 0) {
                uvPerMetre = source_.charts[texel.triangle].chart.uvPerMetre;
                metresPerUv.at(x, y) = source_.charts[texel.triangle].metresPerUv;
                cell.strain = texel.strain;
            } else {
                continue;
            }
            if (tension_) {
                const Vec2 place = (window.centre(x, y) - map_.topLeft).cwiseQuotient(mapSize);
                cell.strain = withAxisThrough(tension_->at({place.x(), -place.y()}), uvPerMetre.inverse());
            }
            cell.strength = strength_ * std::max(mask.at(x, y), 0.0F);
            cell.texelsPerMetre = texelsPerUv.asDiagonal() * uvPerMetre;
        }
    }
}

}  // namespace sinew
