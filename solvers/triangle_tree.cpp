#include "solvers/triangle_tree.hpp"

#include <limits>
#include <numeric>

namespace sinew {
namespace {

constexpr float kFar = std::numeric_limits<float>::max();

}  // namespace

Vec3f nearestInTriangle(const Vec3f& point, const Vec3f& a, const Vec3f& b, const Vec3f& c) {
    const Vec3f normal = (b - a).cross(c - a);
    const Vec3f areas((c - b).cross(point - b).dot(normal), (a - c).cross(point - c).dot(normal),
                      (b - a).cross(point - a).dot(normal));
    if (areas.minCoeff() > 0) return areas / areas.sum();
    const std::array<const Vec3f*, 3> corners{&a, &b, &c};
    Vec3f best = Vec3f::UnitX();
    float bestDistance = kFar;
    for (int from = 0; from < 3; ++from) {
        const int to = (from + 1) % 3;
        const float t = segmentFraction(point, *corners[from], *corners[to]);
        const float distance = (mix(*corners[from], *corners[to], t) - point).squaredNorm();
        if (distance >= bestDistance) continue;
        bestDistance = distance;
        best = Vec3f::Unit(from) * (1 - t) + Vec3f::Unit(to) * t;
    }
    return best;
}

TriangleTree::TriangleTree(TriangleMesh mesh)
    : mesh_(std::move(mesh)), normals_(pointNormals(mesh_.points, mesh_.triangles)), order_(mesh_.triangles.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    build(0, count(order_));
}

TriangleTree TriangleTree::ofPoints(std::vector<Vec3f> points) {
    TriangleMesh cloud{std::move(points), {}};
    for (int p = 0; p < count(cloud.points); ++p) cloud.triangles.push_back({p, p, p});
    return TriangleTree(std::move(cloud));
}

int TriangleTree::build(int first, int size) {
    constexpr int kLeafSize = 4;
    const int index = count(nodes_);
    Box3f bounds;
    for (int i = first; i < first + size; ++i)
        for (const int p : mesh_.triangles[order_[i]]) bounds.extend(mesh_.points[p]);
    nodes_.push_back({bounds, first, size});
    if (size <= kLeafSize) return index;
    Eigen::Index axis = 0;
    bounds.sizes().maxCoeff(&axis);
    const auto place = [&](int triangle) {
        const Triangle& t = mesh_.triangles[triangle];
        return mesh_.points[t[0]][axis] + mesh_.points[t[1]][axis] + mesh_.points[t[2]][axis];
    };
    const auto begin = order_.begin() + first;
    std::nth_element(begin, begin + size / 2, begin + size, [&](int a, int b) { return place(a) < place(b); });
    build(first, size / 2);
    const int second = build(first + size / 2, size - size / 2);
    nodes_[index].secondChild = second;
    return index;
}

void TriangleTree::move(std::vector<Vec3f> points) {
    mesh_.points = std::move(points);
    normals_ = pointNormals(mesh_.points, mesh_.triangles);
    for (int index = count(nodes_) - 1; index >= 0; --index) {
        Node& node = nodes_[index];
        node.bounds =
            node.secondChild == 0 ? Box3f() : nodes_[index + 1].bounds.merged(nodes_[node.secondChild].bounds);
        for (int i = node.first; node.secondChild == 0 && i < node.first + node.size; ++i)
            for (const int p : mesh_.triangles[order_[i]]) node.bounds.extend(mesh_.points[p]);
    }
}

/// Visits, nearer boxes first, every triangle in a box whose `boxDistance` is under `limit`, which `visit` may lower.
template <class BoxDistance, class Visit>
void TriangleTree::search(const BoxDistance& boxDistance, const float& limit, const Visit& visit) const {
    std::array<std::pair<float, int>, 64> stack;  // the tree is balanced
    int depth = 0;
    stack[depth++] = {boxDistance(nodes_[0].bounds), 0};
    while (depth > 0) {
        const auto [distance, index] = stack[--depth];
        if (distance >= limit) continue;
        const Node& node = nodes_[index];
        if (node.secondChild == 0) {
            for (int i = node.first; i < node.first + node.size; ++i) visit(order_[i]);
            continue;
        }
        const std::pair first(boxDistance(nodes_[index + 1].bounds), index + 1);
        const std::pair second(boxDistance(nodes_[node.secondChild].bounds), node.secondChild);
        stack[depth++] = std::max(first, second);
        stack[depth++] = std::min(first, second);
    }
}

SurfaceHit TriangleTree::hitAt(int triangle, const Vec3f& weights) const {
    SurfaceHit hit{triangle, weights};
    for (int corner = 0; corner < 3; ++corner) {
        hit.position += weights[corner] * mesh_.points[mesh_.triangles[triangle][corner]];
        hit.normal += weights[corner] * normals_[mesh_.triangles[triangle][corner]];
    }
    hit.normal.normalize();
    return hit;
}

SurfaceHit TriangleTree::nearest(const Vec3f& point) const {
    return nearestWithin(point, 1e18F).value_or(SurfaceHit{0});
}

std::optional<SurfaceHit> TriangleTree::nearestWithin(const Vec3f& point, float reach) const {
    float bestSquared = reach * reach;
    int best = -1;
    Vec3f bestWeights = Vec3f::UnitX();
    const auto visit = [&](int triangle) {
        const Vec3f& a = mesh_.points[mesh_.triangles[triangle][0]];
        const Vec3f& b = mesh_.points[mesh_.triangles[triangle][1]];
        const Vec3f& c = mesh_.points[mesh_.triangles[triangle][2]];
        const Vec3f weights = nearestInTriangle(point, a, b, c);
        const float squared = (weights[0] * a + weights[1] * b + weights[2] * c - point).squaredNorm();
        if (squared >= bestSquared) return;
        bestSquared = squared;
        best = triangle;
        bestWeights = weights;
    };
    search([&](const Box3f& box) { return box.squaredExteriorDistance(point); }, bestSquared, visit);
    if (best < 0) return std::nullopt;
    SurfaceHit hit = hitAt(best, bestWeights);
    hit.distance = std::copysign(std::sqrt(bestSquared), hit.normal.dot(point - hit.position));
    return hit;
}

std::optional<SurfaceHit> TriangleTree::cast(const Vec3f& origin, const Vec3f& direction) const {
    constexpr float kEdgeOverlap = 1e-5F;  // so that no ray slips between two triangles
    const Vec3f inverse = direction.unaryExpr([](float d) { return 1 / (d == 0 ? 1e-20F : d); });
    const auto entry = [&](const Box3f& box) {
        const Vec3f low = ((box.min() - origin).array() - kEdgeOverlap) * inverse.array();
        const Vec3f high = ((box.max() - origin).array() + kEdgeOverlap) * inverse.array();
        const float enter = std::max(low.cwiseMin(high).maxCoeff(), 0.0F);
        return enter <= low.cwiseMax(high).minCoeff() ? enter : kFar;
    };
    float limit = kFar;
    std::optional<SurfaceHit> first;
    search(entry, limit, [&](int triangle) {
        const Triangle& t = mesh_.triangles[triangle];
        const Vec3f edge1 = mesh_.points[t[1]] - mesh_.points[t[0]];
        const Vec3f edge2 = mesh_.points[t[2]] - mesh_.points[t[0]];
        const Vec3f offset = origin - mesh_.points[t[0]];
        const Vec3f normal = edge1.cross(edge2);
        const float facing = -direction.dot(normal);
        if (facing == 0) return;
        const Vec3f sweep = offset.cross(direction) / facing;
        const Vec3f weights(1 - sweep.dot(edge2 - edge1), sweep.dot(edge2), -sweep.dot(edge1));
        const float distance = offset.dot(normal) / facing;
        if (weights.minCoeff() < -kEdgeOverlap || distance < 0 || distance >= limit) return;
        first = hitAt(triangle, weights);
        first->distance = limit = distance;
    });
    return first;
}

bool TriangleTree::encloses(const Vec3f& point) const {
    constexpr int kMostCrossings = 64;
    int votes = 0;
    for (const Vec3f& direction :
         {Vec3f(0.48F, 0.6F, 0.64F), Vec3f(-0.8F, 0.36F, -0.48F), Vec3f(0.36F, -0.8F, -0.48F)}) {
        int winding = 0;
        std::optional<SurfaceHit> hit = cast(point, direction);
        for (int crossing = 0; hit && crossing < kMostCrossings; ++crossing) {
            const Triangle& t = mesh_.triangles[hit->triangle];
            winding += (mesh_.points[t[1]] - mesh_.points[t[0]])
                                   .cross(mesh_.points[t[2]] - mesh_.points[t[0]])
                                   .dot(direction) > 0
                           ? 1
                           : -1;
            hit = cast(hit->position + 1e-5F * direction, direction);
        }
        votes += winding > 0 ? 1 : 0;
    }
    return votes >= 2;
}

}  // namespace sinew
