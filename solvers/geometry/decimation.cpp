#include "solvers/geometry/decimation.hpp"

#include <numeric>
#include <queue>
#include <set>

#include "solvers/geometry/block_mesh.hpp"
#include "solvers/geometry/triangle_tree.hpp"

namespace sinew {
namespace {

/// By point, whether the surface has a corner there: its angles do not add up to a whole turn, or on a rim to a half.
std::vector<bool> findCorners(const TriangleMesh& mesh) {
    constexpr double kLeastDefect = 2e-4;  // [rad]; above a float's rounding
    std::vector<double> angles(mesh.points.size(), 0);
    for (const Triangle& t : mesh.triangles)
        for (int k = 0; k < 3; ++k) {
            const Vec3 a = (mesh.points[t[(k + 1) % 3]] - mesh.points[t[k]]).cast<double>();
            const Vec3 b = (mesh.points[t[(k + 2) % 3]] - mesh.points[t[k]]).cast<double>();
            angles[t[k]] += std::atan2(a.cross(b).norm(), a.dot(b));
        }
    std::vector<bool> corners;
    corners.reserve(angles.size());
    for (const double sum : angles) corners.push_back(std::abs(std::remainder(sum, kPi)) > kLeastDefect);
    return corners;
}

/// By point: itself, or the nearer end of the straight edge between two corners that it only cuts, if within reach.
std::vector<int> endsOfCutEdges(const TriangleMesh& mesh, const std::vector<bool>& isCorner,
                                std::span<const float> spacings, float flatSpacing) {
    constexpr float kStraight = -0.99999F;  // the cosine between the edge's two parts
    const Ragged<int> neighbours = pointNeighbours(count(mesh.points), mesh.triangles);
    std::vector<int> ends(mesh.points.size());
    std::iota(ends.begin(), ends.end(), 0);
    for (int p = 0; p < count(ends); ++p) {
        if (isCorner[p]) continue;
        float nearest = flatSpacing * spacings[p];
        for (const int end : neighbours[p]) {
            const Vec3f part = mesh.points[end] - mesh.points[p];
            const auto goesOn = [&](int q) {
                return part.normalized().dot((mesh.points[q] - mesh.points[p]).normalized()) < kStraight;
            };
            if (!isCorner[end] || part.norm() > nearest || std::ranges::none_of(neighbours[p], goesOn)) continue;
            nearest = part.norm();
            ends[p] = end;
        }
    }
    return ends;
}

/// Each once, and none that has lost its area.
std::vector<Triangle> mergedTriangles(std::span<const Triangle> triangles, std::span<const int> merges) {
    std::set<Triangle> kept;
    for (const Triangle& t : triangles) {
        Triangle merged{merges[t[0]], merges[t[1]], merges[t[2]]};
        std::rotate(merged.begin(), std::ranges::min_element(merged), merged.end());
        if (merged[0] != merged[1] && merged[1] != merged[2] && merged[0] != merged[2]) kept.insert(merged);
    }
    return {kept.begin(), kept.end()};
}

/// By point, the nearest seed along the edges. A point becomes a seed if none lies within its spacing.
/// A symmetric model is full of ties. They go by the points' numbers, so that a file's rounding does not decide them.
std::vector<int> growClusters(const TriangleMesh& mesh, const std::vector<bool>& isCorner,
                              std::span<const float> spacings, float flatSpacing) {
    constexpr float kFlatFacing = 0.7F;  // the cosine between the normals at the ends of a flat stretch
    constexpr float kClearlyNearer = 0.99F;
    const Ragged<int> neighbours = pointNeighbours(count(mesh.points), mesh.triangles);
    std::vector<float> ranks = pointAreas(mesh.points, mesh.triangles);
    for (float& rank : ranks) rank = std::round(2 * std::log2(rank + 1e-30F));
    std::vector<int> order(mesh.points.size());
    std::iota(order.begin(), order.end(), 0);
    const std::vector<Vec3f> normals = pointNormals(mesh.points, mesh.triangles);
    std::ranges::stable_sort(order, std::greater(), [&](int p) { return std::pair(isCorner[p], ranks[p]); });
    std::vector<int> seeds(order.size(), -1);
    std::vector<float> distances(order.size(), std::numeric_limits<float>::max());
    std::priority_queue<std::pair<float, int>, std::vector<std::pair<float, int>>, std::greater<>> front;
    const auto claims = [&](float distance, int p) {
        return distance < kClearlyNearer * distances[p] && distance <= flatSpacing * spacings[p];
    };
    for (const int seed : order) {
        const bool isFlat =
            !isCorner[seed] && seeds[seed] >= 0 && normals[seed].dot(normals[seeds[seed]]) > kFlatFacing;
        if (isFlat || distances[seed] <= spacings[seed] || neighbours[seed].empty()) continue;
        for (front.emplace(0, seed); !front.empty();) {
            const auto [distance, p] = front.top();
            front.pop();
            if (!claims(distance, p)) continue;
            distances[p] = distance;
            seeds[p] = seed;
            for (const int q : neighbours[p])
                if (const float onward = distance + (mesh.points[q] - mesh.points[p]).norm(); claims(onward, q))
                    front.emplace(onward, q);
        }
    }
    return seeds;
}

/// From the nearest of the triangles around the point's own seed.
std::vector<Influence> interpolationAt(const Vec3f& point, int seed, const TriangleMesh& mesh,
                                       std::span<const int> fan) {
    std::vector<Influence> best{{seed, 1}};
    float nearest = (mesh.points[seed] - point).squaredNorm();
    for (const int t : fan) {
        const auto& [a, b, c] = mesh.triangles[t];
        const Vec3f w = nearestInTriangle(point, mesh.points[a], mesh.points[b], mesh.points[c]);
        const float apart =
            (w[0] * mesh.points[a] + w[1] * mesh.points[b] + w[2] * mesh.points[c] - point).squaredNorm();
        if (apart >= nearest) continue;
        nearest = apart;
        best = {{a, w[0]}, {b, w[1]}, {c, w[2]}};
    }
    return best;
}

}  // namespace

Decimated decimate(const TriangleMesh& mesh, std::span<const float> spacings, float flatSpacing) {
    std::vector<int> seeds;
    if (flatSpacing > 1) {
        std::vector<bool> isCorner = findCorners(mesh);
        seeds = endsOfCutEdges(mesh, isCorner, spacings, flatSpacing);
        const TriangleMesh uncut{mesh.points, mergedTriangles(mesh.triangles, seeds)};
        // A merge changes the angles around it, and may make or flatten a corner there.
        if (uncut.triangles.size() != mesh.triangles.size()) isCorner = findCorners(uncut);
        const std::vector<int> own = growClusters(uncut, isCorner, spacings, flatSpacing);
        for (int& seed : seeds) seed = own[seed];
    } else {
        seeds = growClusters(mesh, std::vector(mesh.points.size(), true), spacings, flatSpacing);
    }
    Decimated result;
    std::vector<Vec3f> keys = pointNormals(mesh.points, mesh.triangles);
    for (int p = 0; p < count(seeds); ++p) {
        if (seeds[p] == p) result.sources.push_back(p);
        keys[p] = mesh.points[p] + 2 * spacings[p] * keys[p];
    }
    sortInSpace(result.sources, keys);
    std::vector<int> numbers(seeds.size(), -1);
    for (const int p : result.sources) {
        numbers[p] = count(result.mesh.points);
        result.mesh.points.push_back(mesh.points[p]);
    }
    for (int& seed : seeds)
        if (seed >= 0) seed = numbers[seed];
    result.mesh.triangles = mergedTriangles(mesh.triangles, seeds);
    const Ragged<int> fans = pointTriangles(count(result.sources), result.mesh.triangles);
    for (int p = 0; p < count(seeds); ++p) {
        if (seeds[p] < 0)
            result.interpolation.push({});
        else
            result.interpolation.push(interpolationAt(mesh.points[p], seeds[p], result.mesh, fans[seeds[p]]));
    }
    return result;
}

}  // namespace sinew
