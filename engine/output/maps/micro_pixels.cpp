#include "engine/output/maps/micro_pixels.hpp"

namespace sinew {
namespace {

/// Calls visit(x, y, slope) for the texels of some whole rows of cells, with slopes on the deformed skin.
template <class Visit>
void visitSlopes(const FilteredBand& band, int top, int rows, float metresPerUnit, const Visit& visit) {
    const int side = band.input.cellSize();
    const int margin = band.input.cellMargin() + band.border;
    for (int upper = top; upper < std::min(top + rows, band.rows); upper += side) {
        for (int left = 0; left < band.columns; left += side) {
            const MicroCell& cell = band.input.cells.at((left + margin) / side, (upper + margin) / side);
            const Mat2f toSlope = slopeChange(cell.strain) * cell.texelsPerMetre.transpose() * (metresPerUnit / 2);
            for (int y = upper; y < std::min(upper + side, band.rows); ++y) {
                for (int x = left; x < std::min(left + side, band.columns); ++x) {
                    const float* at = &band.heights.at(x + band.border, y + band.border);
                    visit(x, y,
                          Vec2f(toSlope * Vec2f(at[1] - at[-1], at[band.heights.width] - at[-band.heights.width])));
                }
            }
        }
    }
}

}  // namespace

void FilteredBand::heightRows(float scale, float offset, Grid<float>& out) const {
    out.reshape(columns, rows);
#pragma omp parallel for
    for (int y = 0; y < rows; ++y)
        Eigen::ArrayXf::Map(&out.at(0, y), columns) =
            Eigen::ArrayXf::Map(&heights.at(border, y + border), columns) * scale + offset;
}

void FilteredBand::normalRows(float metresPerUnit, Grid<float>& out) const {
    out.reshape(3 * columns, rows);
#pragma omp parallel for
    for (int top = 0; top < rows; top += input.cellSize())
        visitSlopes(*this, top, input.cellSize(), metresPerUnit, [&](int x, int y, const Vec2f& slope) {
            const float half = 0.5F / std::sqrt(1 + slope.squaredNorm());
            Vec3f::Map(&out.at(3 * x, y)) = Vec3f(0.5F - half * slope.x(), 0.5F - half * slope.y(), 0.5F + half);
        });
}

void FilteredBand::roughnessRows(float metresPerUnit, float baseRoughness, Grid<float>& out) const {
    const int width = (columns - 1) / kRoughnessFootprint + 1;
    out.reshape(3 * width, (rows - 1) / kRoughnessFootprint + 1);
#pragma omp parallel for
    for (int row = 0; row < out.height; ++row) {
        std::vector<Vec4f> sums(width, Vec4f::Zero());
        visitSlopes(
            *this, row * kRoughnessFootprint, kRoughnessFootprint, metresPerUnit, [&](int x, int, const Vec2f& slope) {
                sums[x / kRoughnessFootprint] += Vec4f(slope.x() * slope.x(), slope.y() * slope.y(), slope.prod(), 1);
            });
        for (int x = 0; x < width; ++x)
            Vec3f::Map(&out.at(3 * x, row)) = roughnessOf(sums[x].hnormalized(), baseRoughness);
    }
}

void predictedRoughnessRows(const Grid<MicroCell>& cells, const SlopeGains& gains, const SlopeSpread& rest,
                            float baseRoughness, Grid<float>& out) {
    out.reshape(3 * cells.width, cells.height);
#pragma omp parallel for
    for (int y = 0; y < cells.height; ++y) {
        for (int x = 0; x < cells.width; ++x) {
            const MicroCell& cell = cells.at(x, y);
            const SlopeSpread spread = gains.filtered(rest, cell.strain * cell.strength);
            Vec3f::Map(&out.at(3 * x, y)) = roughnessOf(changeFrame(spread, slopeChange(cell.strain)), baseRoughness);
        }
    }
}

}  // namespace sinew
