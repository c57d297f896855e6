#include "solvers/detail/tiled_map.hpp"

#include <cstdint>

namespace sinew {
namespace {

// The patches, as in shaders/pores.glsl.
constexpr double kPatchesPerTile = 2;
constexpr double kWaveHeight = 0.2;  // of their edges, in patches
constexpr double kWaveRate = 9.1;    // [rad] a tile
constexpr float kOverlap = 0.14F;    // in patches
constexpr int kShifts = 64;          // the places along a side that a patch may come from

std::uint32_t patchHash(int column, int row) {
    std::uint32_t hash =
        static_cast<std::uint32_t>(column) * 0x9E3779B1U + static_cast<std::uint32_t>(row) * 0x85EBCA77U;
    hash = (hash ^ hash >> 15U) * 0x2C1B3C6DU;
    return (hash ^ hash >> 12U) * 0x297A2D39U;
}

Grid<float> halved(const Grid<float>& map) {
    Grid<float> half((map.width + 1) / 2, (map.height + 1) / 2);
    for (int y = 0; y < half.height; ++y) {
        const float* upper = &map.at(0, 2 * y);
        const float* lower = &map.at(0, (2 * y + 1) % map.height);
        for (int x = 0; x < half.width; ++x) {
            const int next = 2 * x + 1 < map.width ? 2 * x + 1 : 0;
            half.at(x, y) = (upper[2 * x] + upper[next] + lower[2 * x] + lower[next]) / 4;
        }
    }
    return half;
}

/// Where a column or a row of the window lies on the map.
struct MapLine {
    int first;      ///< of the four texels that it is made from; not yet wrapped
    Vec4f weights;  ///< Catmull-Rom, which keeps fine detail alike wherever it falls between texels
    double patches;
    double wave;  ///< what it adds to the patches in the other direction

    MapLine(double tiles, int texels)
        : patches(kPatchesPerTile * tiles), wave(kWaveHeight * std::sin(kWaveRate * tiles)) {
        const double place = tiles * texels - 0.5 + 1e-7;  // so that a texel's centre never rounds to the one before
        first = static_cast<int>(std::floor(place)) - 1;
        const auto t = static_cast<float>(place - first - 1);
        weights = t < 1e-6F ? Vec4f::UnitY()
                            : catmullRom<Vec4f>(Vec4f::UnitX(), Vec4f::UnitY(), Vec4f::UnitZ(), Vec4f::UnitW(), t);
    }
};

/// The map along `columns` of one row, moved by whole texels.
void sampleRun(const Grid<float>& map, std::span<const MapLine> columns, const MapLine& row, int shiftX, int shiftY,
               std::vector<float>& line, float* out) {
    const int length = columns.back().first - columns[0].first + 4;
    if (count(line) < length) line.resize(length);
    const Vec4f weights = row.weights;
    for (int done = 0; done < length;) {
        const int x = wrapped(columns[0].first + shiftX + done, map.width);
        const int part = std::min(length - done, map.width - x);
        const auto texels = [&](int i) {
            return Eigen::ArrayXf::Map(&map.at(x, wrapped(row.first + shiftY + i, map.height)), part);
        };
        Eigen::ArrayXf::Map(&line[done], part) =
            weights[0] * texels(0) + weights[1] * texels(1) + weights[2] * texels(2) + weights[3] * texels(3);
        done += part;
    }
    for (const MapLine& column : columns)
        *out++ = column.weights.dot(Vec4f::Map(&line[column.first - columns[0].first]));
}

/// Which patch a place is in along one direction, and the share of the next.
struct PatchPlace {
    int patch;
    float next;

    explicit PatchPlace(double patches) : patch(static_cast<int>(patches) - (patches < 0 ? 1 : 0)) {
        const auto within = static_cast<float>(patches - patch);
        next = within > 1 - kOverlap ? smoothstep(1 - kOverlap, 1.0F, within) : 0;
    }
    [[nodiscard]] bool hasPatchesOf(const PatchPlace& other) const {
        return patch == other.patch && (next > 0) == (other.next > 0);
    }
    [[nodiscard]] float share(int step) const { return step == 0 ? 1 - next : next; }
};

/// Overlapping patches are weighted so that their variances sum to that of one.
void sampleShuffledRow(const Grid<float>& map, float mean, std::span<const MapLine> columns, const MapLine& row,
                       std::vector<float>& line, std::vector<float>& layer, float* out) {
    const auto acrossAt = [&](int x) { return PatchPlace(columns[x].patches + row.wave); };
    const auto downAt = [&](int x) { return PatchPlace(row.patches + columns[x].wave); };
    for (int start = 0, end = 0; start < count(columns); start = end) {
        const PatchPlace across = acrossAt(start);
        const PatchPlace down = downAt(start);
        while (end < count(columns) && across.hasPatchesOf(acrossAt(end)) && down.hasPatchesOf(downAt(end))) ++end;
        const bool overlaps = across.next > 0 || down.next > 0;
        std::fill(out + start, out + end, mean);
        for (int j = 0; j <= (down.next > 0 ? 1 : 0); ++j) {
            for (int i = 0; i <= (across.next > 0 ? 1 : 0); ++i) {
                const std::uint32_t hash = patchHash(across.patch + i, down.patch + j);
                sampleRun(map, columns.subspan(start, end - start), row,
                          static_cast<int>((hash >> 16U) % kShifts) * map.width / kShifts,
                          static_cast<int>((hash >> 24U) % kShifts) * map.width / kShifts, line,
                          overlaps ? &layer[start] : out + start);
                for (int x = start; overlaps && x < end; ++x)
                    out[x] += (layer[x] - mean) * std::sqrt(acrossAt(x).share(i) * downAt(x).share(j));
            }
        }
    }
}

}  // namespace

TiledMap::TiledMap(Grid<float> heights, bool shuffles) : shuffles_(shuffles) {
    levels_.push_back(std::move(heights));
    while (levels_.back().cells.size() > 1) levels_.push_back(halved(levels_.back()));
}

void TiledMap::sample(const TexelWindow& window, double tilesPerUv, float* out, int stride) const {
    const Grid<float>& finest = levels_[0];
    const double level = std::round(std::log2(window.texel.maxCoeff() * tilesPerUv * finest.width));
    const Grid<float>& map = levels_[static_cast<int>(std::clamp(level, 0.0, count(levels_) - 1.0))];
    std::vector<MapLine> columns;
    columns.reserve(window.width);
    for (int x = 0; x < window.width && map.cells.size() > 1; ++x)
        columns.emplace_back(window.centre(x, 0).x() * tilesPerUv, map.width);
    std::vector<float> line;
    std::vector<float> layer(window.width);
    for (int y = 0; y < window.height; ++y, out += stride) {
        const MapLine row(-window.centre(0, y).y() * tilesPerUv * finest.width / finest.height, map.height);
        if (columns.empty())
            std::fill_n(out, window.width, map.cells[0]);
        else if (shuffles_)
            sampleShuffledRow(map, levels_.back().cells[0], columns, row, line, layer, out);
        else
            sampleRun(map, columns, row, 0, 0, line, out);
    }
}

}  // namespace sinew
