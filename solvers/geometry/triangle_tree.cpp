#include "solvers/geometry/triangle_tree.hpp"

#include <limits>
#include <numeric>

#include "solvers/geometry/block_mesh.hpp"

namespace sinew {
namespace {

constexpr float kFar = std::numeric_limits<float>::max();
constexpr float kOutOfReach = 1e19F;  // [m]; where a spare lane's box lies. Its square is still a float.

Floats squaredToSegment(const Vec3fs& offset, const Vec3fs& edge) {
    return (offset - edge * clamp(offset.dot(edge) / max(edge.squaredNorm(), 1e-20F), 0, 1)).squaredNorm();
}

Floats squaredToTriangle(const Vec3fs& point, const std::array<Vec3fs, 3>& corners) {
    const auto& [a, b, c] = corners;
    const Vec3fs normal = (b - a).cross(c - a);
    const Floats::Mask isOver = ((c - b).cross(point - b).dot(normal) > 0) &
                                ((a - c).cross(point - c).dot(normal) > 0) & ((b - a).cross(point - a).dot(normal) > 0);
    return select(isOver, square((point - a).dot(normal)) / normal.squaredNorm(),
                  min(min(squaredToSegment(point - a, b - a), squaredToSegment(point - b, c - b)),
                      squaredToSegment(point - c, a - c)));
}

constexpr float kEdgeOverlap = 1e-5F;  // so that no ray slips between two triangles

/// Where a ray's line meets the planes of eight triangles.
struct RayCrossings {
    Floats distance;
    Vec3fs weights;
    Floats::Mask isLeaving;

    [[nodiscard]] Floats::Mask hits(float overlap) const {
        return (weights.x >= -overlap) & (weights.y >= -overlap) & (weights.z >= -overlap) & (distance >= 0);
    }
};

struct BlockRay {
    Vec3fs start, along, inverse;

    BlockRay(const Vec3f& origin, const Vec3f& direction)
        : start(Vec3fs::all(origin)),
          along(Vec3fs::all(direction)),
          inverse(Vec3fs::all(direction.unaryExpr([](float d) { return 1 / (d == 0 ? 1e-20F : d); }))) {}

    /// How far along it enters each box.
    Floats operator()(const Vec3fs& lows, const Vec3fs& highs) const {
        const Vec3fs overlap{kEdgeOverlap, kEdgeOverlap, kEdgeOverlap};
        const Vec3fs low = (lows - start - overlap).cwiseProduct(inverse);
        const Vec3fs high = (highs - start + overlap).cwiseProduct(inverse);
        const Vec3fs in = low.cwiseMin(high);
        const Vec3fs out = low.cwiseMax(high);
        const Floats enter = max(max(in.x, in.y), max(in.z, 0));
        return select(enter <= min(min(out.x, out.y), out.z), enter, kFar);
    }

    [[nodiscard]] RayCrossings crossings(const std::array<Vec3fs, 3>& corners) const {
        const auto& [a, b, c] = corners;
        const Vec3fs normal = (b - a).cross(c - a);
        const Floats perFacing = -1 / along.dot(normal);
        const Vec3fs sweep = (start - a).cross(along) * perFacing;
        return {(start - a).dot(normal) * perFacing,
                {1 - sweep.dot(c - b), sweep.dot(c - a), -sweep.dot(b - a)},
                perFacing < 0};
    }
};

Box3f boxAround(const Vec3fs& lows, const Vec3fs& highs) {
    const auto most = [](const Floats& values) { return -(-values).least(); };
    return {Vec3f(lows.x.least(), lows.y.least(), lows.z.least()), Vec3f(most(highs.x), most(highs.y), most(highs.z))};
}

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

TriangleTree::TriangleTree(TriangleMesh mesh) : mesh_(std::move(mesh)) {
    std::vector<Vec3f> middles;
    for (const Triangle& t : mesh_.triangles)
        middles.emplace_back(mesh_.points[t[0]] + mesh_.points[t[1]] + mesh_.points[t[2]]);
    std::vector<int> order(middles.size());
    std::iota(order.begin(), order.end(), 0);
    build(order, middles);
    refit();
}

TriangleTree TriangleTree::ofPoints(std::vector<Vec3f> points) {
    TriangleMesh cloud{std::move(points), {}};
    for (int p = 0; p < count(cloud.points); ++p) cloud.triangles.push_back({p, p, p});
    return TriangleTree(std::move(cloud));
}

int TriangleTree::build(std::span<int> triangles, std::span<const Vec3f> middles) {
    const int index = count(nodes_);
    nodes_.emplace_back();
    int group = kBlock;
    while (group * kBlock < count(triangles)) group *= 2;
    sortInSpace(triangles, middles, group);
    for (int first = 0; first < count(triangles); first += group) {
        const std::span<int> some = triangles.subspan(first, std::min(group, count(triangles) - first));
        const int child = count(some) > kBlock ? build(some, middles) : ~count(leaves_);
        if (child < 0)
            leaves_.push_back({Ints::of([&](int lane) { return some[std::min(lane, count(some) - 1)]; }), {}});
        nodes_[index].children[nodes_[index].size++] = child;
    }
    return index;
}

void TriangleTree::move(std::vector<Vec3f> points) {
    mesh_.points = std::move(points);
    refit();
}

void TriangleTree::refit() {
    normals_ = pointNormals(mesh_.points, mesh_.triangles);
    std::vector<Box3f> boxes(nodes_.size());
    inlined([&] {
        for (int index = count(nodes_) - 1; index >= 0; --index) {
            Node& node = nodes_[index];
            node.lows = node.highs = {kOutOfReach, kOutOfReach, kOutOfReach};
            for (int lane = 0; lane < node.size; ++lane) {
                Box3f box;
                if (const int child = node.children[lane]; child >= 0) {
                    box = boxes[child];
                } else {
                    Leaf& leaf = leaves_[~child];
                    for (int k = 0; k < 3; ++k)
                        leaf.corners[k] = gather(
                            mesh_.points, Ints::of([&](int t) { return mesh_.triangles[leaf.triangles[t]][k]; }));
                    const auto& [a, b, c] = leaf.corners;
                    box = boxAround(a.cwiseMin(b).cwiseMin(c), a.cwiseMax(b).cwiseMax(c));
                }
                node.lows.set(lane, box.min());
                node.highs.set(lane, box.max());
                boxes[index].extend(box);
            }
        }
    });
}

/// Visits, nearer boxes first, every leaf in a box whose `boxDistances` is under `limit`, which `visit` may lower.
template <class BoxDistances, class Visit>
void TriangleTree::search(const BoxDistances& boxDistances, const float& limit, const Visit& visit) const {
    struct Pending {
        float distance;
        int child;
    };
    std::array<Pending, 96> stack;  // NOLINT(*-member-init): seven for each level of a balanced tree
    int depth = 0;
    stack[depth++] = {0, 0};
    while (depth > 0) {
        const auto [distance, child] = stack[--depth];
        if (distance >= limit) continue;
        if (child < 0) {
            visit(leaves_[~child]);
            continue;
        }
        const Node& node = nodes_[child];
        const Floats distances = boxDistances(node.lows, node.highs);
        const Floats::Mask isNear = (distances < limit) & (pointsOf(0) < node.size);
        const Floats::Mask isNearest = distances == distances.least();
        const auto push = [&](int lane) { stack[depth++] = {distances[lane], node.children[lane]}; };
        forEachSet(isNear & ~isNearest, push);
        forEachSet(isNear & isNearest, push);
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
    int best = -1;
    inlined([&] {
        const Vec3fs place = Vec3fs::all(point);
        float bestSquared = reach * reach;
        search([&](const Vec3fs& lows, const Vec3fs& highs) { return squaredGap(place, place, lows, highs); },
               bestSquared,
               [&](const Leaf& leaf) {
                   const Floats squared = squaredToTriangle(place, leaf.corners);
                   if (!any(squared < bestSquared)) return;
                   bestSquared = min(Floats(bestSquared), squared).least();
                   best = leaf.triangles[std::countr_zero(bitsOf(squared == bestSquared))];
               });
    });
    if (best < 0) return std::nullopt;
    const auto& [a, b, c] = mesh_.triangles[best];
    SurfaceHit hit = hitAt(best, nearestInTriangle(point, mesh_.points[a], mesh_.points[b], mesh_.points[c]));
    hit.distance = std::copysign((point - hit.position).norm(), hit.normal.dot(point - hit.position));
    return hit;
}

std::optional<SurfaceHit> TriangleTree::nearestOuter(const Vec3f& point) const {
    const SurfaceHit hit = nearest(point);
    return hit.distance > 0 && encloses(point) ? std::nullopt : std::optional(hit);
}

std::optional<SurfaceHit> TriangleTree::cast(const Vec3f& origin, const Vec3f& direction) const {
    float limit = kFar;
    int first = -1;
    Vec3f firstWeights = Vec3f::Zero();
    inlined([&] {
        const BlockRay ray(origin, direction);
        search(ray, limit, [&](const Leaf& leaf) {
            const RayCrossings crossed = ray.crossings(leaf.corners);
            const Floats::Mask hits = crossed.hits(kEdgeOverlap) & (crossed.distance < limit);
            if (!any(hits)) return;
            limit = select(hits, crossed.distance, kFar).least();
            const int lane = std::countr_zero(bitsOf(hits & (crossed.distance == limit)));
            first = leaf.triangles[lane];
            firstWeights = crossed.weights[lane];
        });
    });
    if (first < 0) return std::nullopt;
    SurfaceHit hit = hitAt(first, firstWeights);
    hit.distance = limit;
    return hit;
}

/// The times that a ray leaves the surface, less those that it enters.
int TriangleTree::windingAlong(const Vec3f& origin, const Vec3f& direction) const {
    int winding = 0;
    inlined([&] {
        const BlockRay ray(origin, direction);
        search(ray, kFar, [&](const Leaf& leaf) {
            const RayCrossings crossed = ray.crossings(leaf.corners);
            forEachSet(crossed.hits(0), [&](int lane) {
                if (lane == 0 || leaf.triangles[lane] != leaf.triangles[lane - 1])
                    winding += crossed.isLeaving[lane] != 0 ? 1 : -1;
            });
        });
    });
    return winding;
}

bool TriangleTree::encloses(const Vec3f& point) const {
    int votes = 0;
    for (const Vec3f& direction : {Vec3f(0.48F, 0.6F, 0.64F), Vec3f(-0.8F, 0.36F, -0.48F), Vec3f(0.36F, -0.8F, -0.48F)})
        votes += windingAlong(point, direction) > 0 ? 1 : 0;
    if (votes == 0 || votes == 3) return votes == 3;
    constexpr int kRays = 25;  // on a golden spiral, so spread evenly
    votes = 0;
    for (int k = 0; k < kRays; ++k) {
        const float z = (2 * static_cast<float>(k) + 1) / kRays - 1;
        const float angle = 2.39996F * static_cast<float>(k + 1);
        const float radius = std::sqrt(1 - z * z);
        votes += windingAlong(point, {radius * std::cos(angle), radius * std::sin(angle), z}) > 0 ? 1 : 0;
    }
    return 2 * votes > kRays;
}

bool TriangleTree::covers(const Vec3f& point, const SurfaceHit& nearest) const {
    // Aimed a little way in from the edges, which it would otherwise graze.
    const Vec3f aim = hitAt(nearest.triangle, mix(nearest.weights, Vec3f(Vec3f::Constant(1.0F / 3)), 0.05F)).position;
    return windingAlong(point, (aim - point).normalized()) > 0;
}

}  // namespace sinew
