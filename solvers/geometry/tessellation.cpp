#include "solvers/geometry/tessellation.hpp"

#include <map>
#include <numeric>

#include "solvers/geometry/block_mesh.hpp"

namespace sinew {
namespace {

Vec3f curvedPoint(std::span<const Influence> corners, std::span<const Vec3f> points, std::span<const Vec3f> normals) {
    constexpr float kRoundness = 0.5F;  // at which points that lie on a sphere give that sphere
    const Vec3f flat = weightedSum(corners, points);
    Vec3f curved = flat;
    for (const auto& [p, weight] : corners)
        curved += kRoundness * weight * normals[p] * normals[p].dot(points[p] - flat);
    return curved;
}

}  // namespace

Tessellation::Tessellation(const TriangleMesh& coarse, std::span<const int> triangles, int cuts)
    : segments(cuts), firsts(coarse.triangles.size(), -1), corners(coarse.points.size(), -1) {
    const std::vector<Vec3f> normals = pointNormals(coarse.points, coarse.triangles);
    std::vector<std::vector<Influence>> rows;
    std::vector<Vec3f> points;
    using Key = std::array<std::pair<int, int>, 3>;  // each corner that has a part in a point, and its part
    std::map<Key, int> numbers;
    for (const int t : triangles) {
        firsts[t] = count(grid);
        for (int j = 0; j <= segments; ++j) {
            for (int i = 0; i + j <= segments; ++i) {
                const auto part = [&](int corner, int share) {
                    return std::pair(share > 0 ? coarse.triangles[t][corner] : -1, share);
                };
                Key key{part(0, segments - i - j), part(1, i), part(2, j)};
                std::ranges::sort(key);
                const auto [entry, isNew] = numbers.try_emplace(key, count(rows));
                grid.push_back(entry->second);
                if (!isNew) continue;
                std::vector<Influence>& row = rows.emplace_back();
                for (const auto& [p, share] : key)
                    if (share > 0) row.push_back({p, static_cast<float>(share) / static_cast<float>(segments)});
                points.push_back(curvedPoint(row, coarse.points, normals));
            }
        }
    }

    std::vector<int> order(rows.size());
    std::iota(order.begin(), order.end(), 0);
    sortInSpace(order, points);
    std::vector<int> sorted(rows.size());
    for (const int p : order) {
        sorted[p] = count(mesh.points);
        if (rows[p].size() == 1) corners[rows[p][0].joint] = sorted[p];
        mesh.points.push_back(points[p]);
        sources.push(rows[p]);
    }
    for (int& p : grid) p = sorted[p];
    for (const int t : triangles) {
        const auto at = [&](int i, int j) { return pointAt(firsts[t], i, j); };
        for (int j = 0; j < segments; ++j) {
            for (int i = 0; i + j < segments; ++i) {
                mesh.triangles.push_back({at(i, j), at(i + 1, j), at(i, j + 1)});
                if (i + j + 1 < segments) mesh.triangles.push_back({at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)});
            }
        }
    }
}

float Tessellation::valueAt(std::span<const float> values, int triangle, const Vec3f& weights) const {
    if (firsts[triangle] < 0) return 0;
    const Vec3f inside = weights.cwiseMax(0);
    const Vec2f place = inside.tail<2>() * (static_cast<float>(segments) * 0.99999F / inside.sum());
    const int i = static_cast<int>(place.x());
    const int j = static_cast<int>(place.y());
    const float u = place.x() - static_cast<float>(i);
    const float v = place.y() - static_cast<float>(j);
    const auto at = [&](int right, int up) { return values[pointAt(firsts[triangle], i + right, j + up)]; };
    return u + v <= 1 ? (1 - u - v) * at(0, 0) + u * at(1, 0) + v * at(0, 1)
                      : (u + v - 1) * at(1, 1) + (1 - v) * at(1, 0) + (1 - u) * at(0, 1);
}

}  // namespace sinew
