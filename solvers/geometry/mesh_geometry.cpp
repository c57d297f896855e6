#include "solvers/geometry/mesh_geometry.hpp"

#include <queue>
#include <utility>

namespace sinew {
namespace {

Vec3f doubleArea(std::span<const Vec3f> points, const Triangle& t) {
    return (points[t[1]] - points[t[0]]).cross(points[t[2]] - points[t[0]]);
}

}  // namespace

std::vector<Vec3f> areaNormals(std::span<const Vec3f> points, std::span<const Triangle> triangles) {
    std::vector<Vec3f> normals(points.size(), Vec3f::Zero());
    for (const Triangle& triangle : triangles) {
        const Vec3f normal = doubleArea(points, triangle) / 6;
        for (const int p : triangle) normals[p] += normal;
    }
    return normals;
}

std::vector<Vec3f> pointNormals(std::span<const Vec3f> points, std::span<const Triangle> triangles) {
    std::vector<Vec3f> normals = areaNormals(points, triangles);
    for (Vec3f& normal : normals) normal = normal.squaredNorm() > 1e-30F ? normal.normalized() : Vec3f::UnitY();
    return normals;
}

std::vector<float> pointAreas(std::span<const Vec3f> points, std::span<const Triangle> triangles) {
    std::vector<float> areas(points.size(), 0.0F);
    for (const Triangle& triangle : triangles) {
        const float third = doubleArea(points, triangle).norm() / 6;
        for (const int p : triangle) areas[p] += third;
    }
    return areas;
}

Ragged<int> pointNeighbours(int pointCount, std::span<const Triangle> triangles) {
    const Ragged<int> fans = pointTriangles(pointCount, triangles);
    Ragged<int> neighbours;
    std::vector<int> listedFor(pointCount, -1);
    std::vector<int> row;
    for (int p = 0; p < pointCount; ++p) {
        row.clear();
        listedFor[p] = p;
        for (const int t : fans[p])
            for (const int q : triangles[t])
                if (std::exchange(listedFor[q], p) != p) row.push_back(q);
        std::sort(row.begin(), row.end());
        neighbours.push(row);
    }
    return neighbours;
}

Ragged<int> pointTriangles(int pointCount, std::span<const Triangle> triangles) {
    std::vector<int> left(pointCount, 0);
    for (const Triangle& triangle : triangles)
        for (const int p : triangle) ++left[p];
    Ragged<int> fans;
    std::vector<int> row;
    for (const int size : left) {
        row.resize(size);
        fans.push(row);
    }
    for (int t = count(triangles) - 1; t >= 0; --t)
        for (const int p : triangles[t]) fans[p][--left[p]] = t;
    return fans;
}

std::vector<int> connectedPieces(const Ragged<int>& neighbours) {
    std::vector<int> pieces(neighbours.size(), -1);
    std::vector<int> open;
    for (int seed = 0, piece = 0; seed < neighbours.size(); ++seed) {
        if (pieces[seed] >= 0) continue;
        pieces[seed] = piece;
        for (open = {seed}; !open.empty();) {
            const int point = open.back();
            open.pop_back();
            for (const int next : neighbours[point]) {
                if (pieces[next] >= 0) continue;
                pieces[next] = piece;
                open.push_back(next);
            }
        }
        ++piece;
    }
    return pieces;
}

double enclosedVolume(std::span<const Vec3f> points, std::span<const Triangle> triangles) {
    double volume = 0;
    for (const Triangle& t : triangles) volume += (points[t[0]] - points[0]).dot(doubleArea(points, t));
    return volume / 6;
}

void append(const TriangleMesh& part, TriangleMesh& whole) {
    const int first = count(whole.points);
    whole.points.insert(whole.points.end(), part.points.begin(), part.points.end());
    for (const Triangle& t : part.triangles) whole.triangles.push_back({first + t[0], first + t[1], first + t[2]});
}

std::vector<float> edgeDistances(std::span<const Vec3f> points, const Ragged<int>& neighbours,
                                 std::span<const int> sources) {
    std::vector distances(points.size(), std::numeric_limits<float>::infinity());
    std::priority_queue<std::pair<float, int>, std::vector<std::pair<float, int>>, std::greater<>> front;
    for (const int source : sources) front.emplace(distances[source] = 0, source);
    while (!front.empty()) {
        const auto [distance, p] = front.top();
        front.pop();
        if (distance > distances[p]) continue;
        for (const int next : neighbours[p])
            if (const float through = distance + (points[next] - points[p]).norm(); through < distances[next])
                front.emplace(distances[next] = through, next);
    }
    return distances;
}

Box3f boundsOf(std::span<const Vec3f> points) {
    Box3f bounds;
    for (const Vec3f& point : points) bounds.extend(point);
    return bounds;
}

}  // namespace sinew
