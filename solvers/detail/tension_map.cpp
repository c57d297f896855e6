#include "solvers/detail/tension_map.hpp"

#include <cstdint>
#include <numeric>
#include <tuple>

namespace sinew {
namespace {

constexpr int kRowsPerTask = 16;

void drawTriangle(const UvChart& chart, int index, const CornerStrains& strains, const TexelWindow& window,
                  int firstRow, int endRow, Grid<TensionTexel>& map) {
    constexpr double kEdgeOverlap = 1e-6;
    std::array<Vec2, 3> corners;  // in texels, with centres on whole numbers
    Eigen::AlignedBox2d bounds;
    for (int c = 0; c < 3; ++c) {
        const Vec2 offset = (chart.uvs[c].cast<double>() - window.topLeft).cwiseQuotient(window.texel);
        corners[c] = Vec2(offset.x() - 0.5, -offset.y() - 0.5);
        bounds.extend(corners[c]);
    }
    bounds.clamp({Vec2(0, firstRow), Vec2(map.width - 1, endRow - 1)});
    if (bounds.isEmpty() || chart.uvPerMetre.isZero(0)) return;
    Eigen::Matrix2d edges;
    edges << corners[1] - corners[0], corners[2] - corners[0];
    const Eigen::Matrix2d toWeights = edges.inverse();
    const Eigen::Vector2i low = bounds.min().array().ceil().cast<int>();
    const Eigen::Vector2i high = bounds.max().array().floor().cast<int>();
    for (int y = low.y(); y <= high.y(); ++y) {
        for (int x = low.x(); x <= high.x(); ++x) {
            const Vec2 w = toWeights * (Vec2(x, y) - corners[0]);
            if (w.minCoeff() < -kEdgeOverlap || w.sum() > 1 + kEdgeOverlap) continue;
            const Vec2f weights = w.cast<float>();
            map.at(x, y) = {
                strains[0] + weights.x() * (strains[1] - strains[0]) + weights.y() * (strains[2] - strains[0]), index};
        }
    }
}

/// For each texel, the step along its row to the nearest that has skin; `padding` + 1 if that is farther.
Grid<std::int8_t> stepsToSkin(const Grid<TensionTexel>& map, int padding) {
    Grid<std::int8_t> steps(map.width, map.height);
#pragma omp parallel for
    for (int y = 0; y < map.height; ++y) {
        int run = padding + 1;
        for (int x = 0; x < map.width; ++x) {
            run = map.at(x, y).triangle >= 0 ? 0 : std::min(run + 1, padding + 1);
            steps.at(x, y) = static_cast<std::int8_t>(-run);
        }
        run = padding + 1;
        for (int x = map.width - 1; x >= 0; --x) {
            run = steps.at(x, y) == 0 ? 0 : std::min(run + 1, padding + 1);
            if (run < -steps.at(x, y)) steps.at(x, y) = static_cast<std::int8_t>(run);
        }
    }
    return steps;
}

/// `map` less a border of `padding`, with each empty texel filled from the nearest that has skin.
Grid<TensionTexel> padIslands(const Grid<TensionTexel>& map, int padding) {
    constexpr int kRowRange = 128;  // a key is the squared distance times this, plus the row
    const Grid<std::int8_t> steps = stepsToSkin(map, padding);
    Grid<TensionTexel> padded(map.width - 2 * padding, map.height - 2 * padding);
    const int width = padded.width;
    const int tooFar = (padding + 1) * (padding + 1) * kRowRange;
#pragma omp parallel for
    for (int y = 0; y < padded.height; ++y) {
        std::vector<int> keys(width, tooFar);
        int* nearest = keys.data();
        for (int row = 0; row <= 2 * padding; ++row) {
            const std::int8_t* step = &steps.at(padding, y + row);
            const int rowKey = (row - padding) * (row - padding) * kRowRange + row;
#pragma omp simd
            for (int x = 0; x < width; ++x) {
                const int key = step[x] * step[x] * kRowRange + rowKey;
                nearest[x] = key < nearest[x] ? key : nearest[x];
            }
        }
        for (int x = 0; x < width; ++x) {
            const int row = y + nearest[x] % kRowRange;
            if (nearest[x] < tooFar) padded.at(x, y) = map.at(x + padding + steps.at(x + padding, row), row);
        }
    }
    return padded;
}

}  // namespace

void findIslands(std::span<ChartedTriangle> triangles) {
    std::vector<std::pair<std::tuple<int, float, float>, int>> corners;
    for (int t = 0; t < count(triangles); ++t) {
        const std::array<Vec2f, 3>& uvs = triangles[t].chart.uvs;
        for (int c = 0; c < 3; ++c) corners.push_back({{triangles[t].points[c], uvs[c].x(), uvs[c].y()}, t});
    }
    std::sort(corners.begin(), corners.end());
    std::vector<int> parents(triangles.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto rootOf = [&](int t) {
        while (parents[t] != t) t = parents[t] = parents[parents[t]];
        return t;
    };
    for (int c = 1; c < count(corners); ++c) {
        if (corners[c].first != corners[c - 1].first) continue;
        const int first = rootOf(corners[c].second);
        const int second = rootOf(corners[c - 1].second);
        parents[std::max(first, second)] = std::min(first, second);
    }
    std::vector<Vec2> areas;  // on the skin, and in UV space
    for (int t = 0; t < count(triangles); ++t) {
        ChartedTriangle& triangle = triangles[t];
        triangle.island = rootOf(t) == t ? count(areas) : triangles[rootOf(t)].island;
        if (triangle.island == count(areas)) areas.emplace_back(0, 0);
        areas[triangle.island] +=
            triangle.chart.uvArea() * Vec2(1 / std::abs(triangle.chart.uvPerMetre.determinant()), 1);
    }
    for (ChartedTriangle& triangle : triangles)
        triangle.metresPerUv = static_cast<float>(std::sqrt(areas[triangle.island].x() / areas[triangle.island].y()));
}

std::vector<CornerStrains> cornerStrains(const TensionMesh& mesh, std::span<const ChartedTriangle> triangles,
                                         std::span<const Vec3f> deformed) {
    constexpr float kSameStrain = 1e-3F;
    struct Panel {
        Vec2f tile;
        Strain strain = Strain::Zero();  ///< of its first triangle
        int triangles = 0;
        bool isEven = true;
    };
    std::vector<std::vector<Panel>> byIsland;
    const auto panelOf = [&](const ChartedTriangle& triangle) -> Panel& {
        const std::array<Vec2f, 3>& uvs = triangle.chart.uvs;
        const Vec2f tile = ((uvs[0] + uvs[1] + uvs[2]) / 3).array().floor();
        if (triangle.island >= count(byIsland)) byIsland.resize(triangle.island + 1);
        std::vector<Panel>& panels = byIsland[triangle.island];
        const auto known = std::ranges::find(panels, tile, &Panel::tile);
        return known != panels.end() ? *known : panels.emplace_back(Panel{tile});
    };
    for (const ChartedTriangle& triangle : triangles) {
        Panel& panel = panelOf(triangle);
        if (!panel.isEven) continue;
        const Strain own = changeFrame(mesh.triangleStrain(triangle.triangle, deformed), triangle.chart.fromTriangle);
        if (panel.triangles++ == 0) panel.strain = own;
        panel.isEven = own.norm() > kSameStrain && (own - panel.strain).norm() < kSameStrain;
    }
    const std::vector<Strain> atPoints = mesh.pointStrains(deformed);
    std::vector<CornerStrains> strains(triangles.size());
    for (int t = 0; t < count(triangles); ++t) {
        const Panel& panel = panelOf(triangles[t]);
        for (int c = 0; c < 3; ++c)
            strains[t][c] = panel.isEven && panel.triangles > 1
                                ? panel.strain
                                : changeFrame(atPoints[triangles[t].points[c]], triangles[t].chart.fromPoint[c]);
    }
    return strains;
}

Grid<TensionTexel> rasteriseTension(std::span<const ChartedTriangle> triangles, std::span<const CornerStrains> strains,
                                    const TexelWindow& window, int padding) {
    const TexelWindow wider = window.part(-padding, -padding, window.width + 2 * padding, window.height + 2 * padding);
    std::vector<std::vector<int>> tasks((wider.height + kRowsPerTask - 1) / kRowsPerTask);
    for (int t = 0; t < count(triangles); ++t) {
        const auto& uvs = triangles[t].chart.uvs;
        const auto taskAt = [&](double v) {
            return static_cast<int>(
                std::clamp(std::floor((wider.topLeft.y() - v) / wider.texel.y() / kRowsPerTask), -1.0, 1e6));
        };
        const int last = std::min(taskAt(std::min({uvs[0].y(), uvs[1].y(), uvs[2].y()})), count(tasks) - 1);
        for (int task = std::max(taskAt(std::max({uvs[0].y(), uvs[1].y(), uvs[2].y()})), 0); task <= last; ++task)
            tasks[task].push_back(t);
    }
    Grid<TensionTexel> map(wider.width, wider.height);
#pragma omp parallel for schedule(dynamic)
    for (int task = 0; task < count(tasks); ++task)
        for (const int t : tasks[task])
            drawTriangle(triangles[t].chart, t, strains[t], wider, task * kRowsPerTask,
                         std::min((task + 1) * kRowsPerTask, wider.height), map);
    if (padding == 0) return map;
    return padIslands(map, padding);
}

}  // namespace sinew
