// Sizes are chosen to look like skin, not measured. Places and widths are in texels of 10 microns.
#include "solvers/detail/pore_map.hpp"

#include <cstdint>
#include <numeric>
#include <random>

#include "solvers/simd/blocks.hpp"

namespace sinew {
namespace {

constexpr int kWrapMask = kPoreMapTexels - 1;
constexpr float kLeastPoreSpacing = 72;

/// Random values from -1 to 1 on a lattice that repeats with the tile.
class PoreLattice {
public:
    PoreLattice(int columns, int rows, std::uint32_t seed) : values_(columns, rows, Vec4f::Zero()) {
        std::mt19937 random(seed);  // the standard fixes its output, though not that of the distributions
        for (Vec4f& value : values_.cells)
            for (float& part : value) part = static_cast<float>(random() >> 8U) / 8388608.0F - 1;
        for (int x = 0; x < kPoreMapTexels; ++x) across_.push_back(blendAt(x, columns));
    }
    [[nodiscard]] const Vec4f& at(int x, int y) const { return values_.at(x % values_.width, y % values_.height); }

    /// Four smooth noises along a row of the tile.
    void noise(int row, std::vector<Vec4f>& line) const {
        const Blend down = blendAt(row, values_.height);
        std::vector<Vec4f> knots(values_.width + 3);
        for (int x = 0; x < count(knots); ++x) knots[x] = down.of([&](int y) { return at(x, y); });
        line.resize(kPoreMapTexels);
        for (int x = 0; x < kPoreMapTexels; ++x) line[x] = across_[x].of([&](int i) { return knots[i]; });
    }

private:
    /// Catmull-Rom weights of four cells in a line.
    struct Blend {
        int first;
        Vec4f weights;

        [[nodiscard]] Vec4f of(const auto& value) const {
            return weights[0] * value(first) + weights[1] * value(first + 1) + weights[2] * value(first + 2) +
                   weights[3] * value(first + 3);
        }
    };

    static Blend blendAt(int texel, int cells) {
        return {texel * cells / kPoreMapTexels,
                catmullRom<Vec4f>(Vec4f::UnitX(), Vec4f::UnitY(), Vec4f::UnitZ(), Vec4f::UnitW(),
                                  static_cast<float>(texel * cells & kWrapMask) / kPoreMapTexels)};
    }

    Grid<Vec4f> values_;
    std::vector<Blend> across_;  ///< by texel
};

/// A groove with a sharp floor and round shoulders, which reach `width` from its line. A very short one is a pit.
struct Groove {
    Vec2f from, to;
    float width;
    float depth;  ///< [microns]
};

/// Where grooves meet, their depths add as cubes, which is nearly the deepest but leaves no crease.
Grid<float> carve(std::span<const Groove> grooves) {
    Grid<float> depths(kPoreMapTexels, kPoreMapTexels);
    for (const Groove& groove : grooves) {
        const Eigen::Array2i low = (groove.from.cwiseMin(groove.to).array() - groove.width).cast<int>();
        const Eigen::Array2i high = (groove.from.cwiseMax(groove.to).array() + groove.width).cast<int>();
        const Vec2f line = groove.to - groove.from;
        const Vec2f onward = line / line.squaredNorm();
        inlined([&] {
            for (int y = low.y(); y <= high.y(); ++y) {
                const float down = static_cast<float>(y) - groove.from.y();
                for (int x = low.x() & -kBlock; x <= high.x(); x += kBlock) {
                    const Floats right =
                        Floats::of([](int lane) { return lane; }) + (static_cast<float>(x) - groove.from.x());
                    const Floats along = clamp(right * onward.x() + down * onward.y(), 0, 1);
                    // The last term rounds the floor.
                    const Floats away = sqrt(square(right - along * line.x()) + square(down - along * line.y()) + 1.5F);
                    const Floats within = max(1 - away * (1 / groove.width), 0);
                    const Floats depth = groove.depth * within * within * within;
                    float* sums = &depths.at(x & kWrapMask, y & kWrapMask);
                    (Floats::load(sums) + depth * depth * depth).store(sums);
                }
            }
        });
    }
#pragma omp parallel for
    for (int i = 0; i < count(depths.cells); ++i) depths.cells[i] = std::cbrt(depths.cells[i]);
    return depths;
}

struct Network {
    int columns, rows;  ///< of the lattice, every second point of which is a junction
    float width, depth;
    float poreShare;  ///< of the junctions that have room
    std::uint32_t seed;
};

/// Two families of long furrows that cross in diamonds, some of which a shallower one cuts in two.
std::vector<Groove> furrows(const Network& network) {
    const PoreLattice places(network.columns, network.rows, network.seed);
    const PoreLattice depths(network.columns, network.rows, network.seed + 1);
    const Vec2f spacing = Eigen::Array2i(network.columns, network.rows).cast<float>().inverse() * kPoreMapTexels;
    const auto junction = [&](int x, int y) {
        return Vec2f((Eigen::Vector2i(x, y).cast<float>() + 0.62F * places.at(x, y).head<2>()).cwiseProduct(spacing));
    };
    std::vector<Groove> grooves;
    std::vector<Vec2f> pores;
    for (int y = 1; y <= network.rows; ++y) {
        for (int x = y % 2; x < network.columns; x += 2) {
            const auto add = [&](int right, int down, float share) {
                if (share > 0.2F)
                    grooves.push_back({junction(x, y), junction(x + right, y + down),
                                       network.width * (0.6F + 0.4F * share), network.depth * share});
            };
            const Vec4f& random = depths.at(x, y);
            add(1, -1, 0.78F + 0.35F * random[0]);
            add(1, 1, 0.7F + 0.42F * random[1]);
            random[2] > 0 ? add(2, 0, 0.35F + 0.45F * random[3]) : add(0, 2, 0.2F + 0.45F * random[3]);
            const float size = (places.at(x, y)[3] + 1) / 2;
            const Vec2f place = junction(x, y);
            const auto crowds = [&](const Vec2f& pore) {
                const Eigen::Array2f tiles = (pore - place) / kPoreMapTexels;
                return (tiles - tiles.round()).matrix().norm() * kPoreMapTexels < kLeastPoreSpacing;
            };
            if (places.at(x, y)[2] <= 1 - 2 * network.poreShare || std::ranges::any_of(pores, crowds)) continue;
            pores.push_back(place);
            grooves.push_back({place, place + Vec2f(3, -2) * size, 20 + 12 * size, 50 + 35 * size});
        }
    }
    return grooves;
}

/// Three maps of the tile's size, interpolated at one place.
Vec4f between(const std::array<const float*, 3>& maps, const Vec2f& place) {
    const Vec2f positive = place.array() + kPoreMapTexels;
    const Eigen::Vector2i low = positive.cast<int>();
    const Vec2f share = positive - low.cast<float>();
    const auto at = [&](int x, int y) {
        const int i = ((low.y() + y) & kWrapMask) * kPoreMapTexels + ((low.x() + x) & kWrapMask);
        return Vec4f(maps[0][i], maps[1][i], maps[2][i], 0);
    };
    return mix(mix(at(0, 0), at(1, 0), share.x()), mix(at(0, 1), at(1, 1), share.x()), share.y());
}

/// The published curves act on wavelengths under 150 microns, which suggests that skin has most of its slope there. So
/// has this map.
Grid<float> generateHeights() {
    const Grid<float> primary = carve(furrows({36, 44, 17, 25, 0.6F, 1}));
    const Grid<float> secondary = carve(furrows({124, 104, 6, 9, 0, 3}));
    const Grid<float> tertiary = carve(furrows({240, 260, 3.6F, 27, 0, 11}));
    const PoreLattice broad(10, 10, 5), bumps(17, 17, 9), medium(52, 52, 6), fine(170, 170, 7), grain(330, 330, 8);
    Grid<float> heights(kPoreMapTexels, kPoreMapTexels);
    const std::array maps{primary.cells.data(), secondary.cells.data(), tertiary.cells.data()};
    std::vector<Vec4f> slow, quick, rough, cells, peel;
#pragma omp parallel for private(slow, quick, rough, cells, peel)
    for (int y = 0; y < heights.height; ++y) {
        broad.noise(y, slow);
        medium.noise(y, quick);
        fine.noise(y, rough);
        grain.noise(y, cells);
        bumps.noise(y, peel);
        for (int x = 0; x < heights.width; ++x) {
            const Vec2f place = Eigen::Vector2i(x, y).cast<float>() + 7 * slow[x].head<2>() +
                                2.6F * quick[x].head<2>() + 0.55F * rough[x].head<2>();
            const Vec4f depths = between(maps, place);
            heights.at(x, y) = 14 * slow[x][2] + 11 * peel[x][0] + 1.5F * quick[x][3] + 1.2F * rough[x][2] +
                               0.8F * cells[x][0] - (1 + 0.2F * quick[x][2]) * depths[0] -
                               (1 + 0.4F * slow[x][3]) * depths[1] - depths[2];
        }
    }
    const double mean = std::accumulate(heights.cells.begin(), heights.cells.end(), 0.0) / count(heights.cells);
    for (float& height : heights.cells) height -= static_cast<float>(mean);
    return heights;
}

}  // namespace

const TiledMap& poreMap() {
    static const TiledMap kMap(generateHeights(), true);
    return kMap;
}

}  // namespace sinew
