#include "engine/rigging/garments/hair_guides.hpp"

#include <utility>

#include "engine/rigging/roles/clearance.hpp"

namespace sinew {
namespace {

// [adult m]
constexpr float kGuideRadius = 0.03F;  // within which hair shares a guide
constexpr float kGuideSpacing = 0.025F;
constexpr float kRootFading = 0.02F;
constexpr int kMostGuidePoints = 12;
constexpr int kMostGuides = 400;

struct OnGuide {
    float along = 0;
    float distance = INFINITY;
};

OnGuide nearestOn(const HairGuides::Guide& guide, const Vec3f& point) {
    OnGuide best;
    for (int i = 0; i + 1 < count(guide.points); ++i) {
        const float t = segmentFraction(point, guide.points[i], guide.points[i + 1]);
        if (const float distance = (mix(guide.points[i], guide.points[i + 1], t) - point).norm();
            distance < best.distance)
            best = {static_cast<float>(i) + t, distance};
    }
    return best;
}

/// Evenly along `line`, after a point that clamps its root.
HairGuides::Guide guideAlong(int root, std::span<const Vec3f> line, float size) {
    std::vector<float> arcs{0};
    for (int i = 1; i < count(line); ++i) arcs.push_back(arcs.back() + (line[i] - line[i - 1]).norm() + 1e-9F);
    const int spans = std::clamp(static_cast<int>(arcs.back() / (kGuideSpacing * size)), 2, kMostGuidePoints - 2);
    HairGuides::Guide guide{root, {line[0]}};
    for (int s = 0, i = 0; s <= spans; ++s) {
        const float arc = arcs.back() * static_cast<float>(s) / static_cast<float>(spans);
        while (i + 2 < count(line) && arc > arcs[i + 1]) ++i;
        guide.points.push_back(mix(line[i], line[i + 1], (arc - arcs[i]) / (arcs[i + 1] - arcs[i])));
    }
    guide.points[0] = mix(guide.points[1], guide.points[2], -1.0F);
    return guide;
}

/// The first guide that all of `points` lie near, or -1.
int coveringGuide(std::span<const HairGuides::Guide> guides, std::span<const Vec3f> points, const Vec3f& tip,
                  float radius) {
    for (int g = 0; g < count(guides); ++g)
        if (nearestOn(guides[g], tip).distance < radius && std::ranges::all_of(points, [&](const Vec3f& point) {
                return nearestOn(guides[g], point).distance < radius;
            }))
            return g;
    return -1;
}

/// Each weight falls to nothing as the next guide comes as near, so a sheet of hair does not tear between guides.
void rideNearest(std::span<const int> candidates, const Vec3f& point, std::vector<HairGuides::Guide>& guides,
                 HairGuides::Rider& rider) {
    std::vector<std::pair<OnGuide, int>> near;
    for (const int g : candidates) near.emplace_back(nearestOn(guides[g], point), g);
    std::ranges::stable_sort(near, {}, [](const auto& own) { return own.first.distance; });
    const auto closeness = [&](int i) { return i < count(near) ? 1 / (near[i].first.distance + 1e-3F) : 0; };
    const int used = std::min(count(near), count(rider.shares));
    float sum = 0;
    for (int i = 0; i < used; ++i)
        sum += (rider.shares[i] = {near[i].second, near[i].first.along, closeness(i) - closeness(used) + 1e-6F}).weight;
    for (int i = 0; i < used; ++i) rider.shares[i].weight /= sum;
    if (used > 0) guides[near[0].second].radius = std::max(guides[near[0].second].radius, near[0].first.distance);
}

/// Hair is rooted where it lies close over skin that moves as it does. Long hair on the back lies on other joints'.
std::vector<int> rootsOf(const Figure& figure, std::span<const int> points) {
    constexpr float kScalp = 0.015F;  // [adult m] past the least gap
    const Character& character = figure.character;
    std::vector<float> gaps;
    for (const int p : points) {
        const SurfaceHit hit = figure.skin.nearest(character.surface.points[p]);
        float shared = 0;
        for (const Influence& own : character.weights[p])
            for (const Influence& other : character.weights[figure.skin.mesh().triangles[hit.triangle][0]])
                if (own.joint == other.joint) shared += std::min(own.weight, other.weight);
        gaps.push_back(std::max(hit.distance, 0.0F) + (shared < 0.7F ? static_cast<float>(figure.size) : 0));
    }
    std::vector<int> roots;
    const float least = std::ranges::min(gaps);
    for (int i = 0; i < count(points); ++i)
        if (gaps[i] <= least + kScalp * figure.size) roots.push_back(points[i]);
    return roots;
}

/// From the roots to `tip`, through the middle of the hair around the shortest way.
std::vector<Vec3f> traceLock(const Figure& figure, std::span<const int> points, std::span<const float> distances,
                             int& tip, float radius) {
    const std::vector<Vec3f>& all = figure.character.surface.points;
    std::vector<Vec3f> line;
    for (int next = tip; next >= 0;) {
        const int at = tip = next;
        Vec4f sum = Vec4f::Zero();
        for (const int p : points)
            if (std::abs(distances[p] - distances[at]) < radius / 3 && (all[p] - all[at]).norm() < 1.5F * radius)
                sum += all[p].homogeneous();
        line.insert(line.begin(), line.empty() ? all[at] : Vec3f(sum.hnormalized()));
        next = -1;
        float best = INFINITY;
        for (const int q : figure.neighbours[at]) {
            if (const float way = distances[q] + (all[q] - all[at]).norm();
                distances[q] < distances[at] && way < best) {
                best = way;
                next = q;
            }
        }
    }
    return line;
}

void addHairPiece(const Figure& figure, std::span<const int> points, std::span<const float> distances, float radius,
                  HairGuides& hair) {
    const auto size = static_cast<float>(figure.size);
    const std::vector<Vec3f>& all = figure.character.surface.points;
    std::vector<int> free;
    std::ranges::copy_if(points, std::back_inserter(free),
                         [&](int p) { return distances[p] > 0 && std::isfinite(distances[p]); });
    std::ranges::stable_sort(free, std::greater(), [&](int p) { return distances[p]; });
    if (free.empty() || distances[free[0]] < 2 * kRootFading * size) return;
    std::vector<Vec3f> places;
    places.reserve(free.size());
    for (const int p : free) places.push_back(all[p]);
    std::vector<int> own;
    if (const int shared = coveringGuide(hair.guides, places, places[0], radius); shared >= 0) own.push_back(shared);
    for (int tip : free) {
        if (distances[tip] < 2 * kRootFading * size || std::ranges::any_of(own, [&](int g) {
                return nearestOn(hair.guides[g], all[tip]).distance < 1.5F * radius;
            }))
            continue;
        const std::vector<Vec3f> line = traceLock(figure, points, distances, tip, radius);
        own.push_back(count(hair.guides));
        hair.guides.push_back(guideAlong(tip, line, size));
    }
    for (const int p : free) {
        HairGuides::Rider& rider = hair.meshRiders.emplace_back();
        rider = {{}, smoothstep(kRootFading * size, 0.0F, distances[p]), p};
        rideNearest(own, all[p], hair.guides, rider);
    }
}

void addStrands(const Figure& figure, const Groom& groom, float radius, HairGuides& hair) {
    const auto size = static_cast<float>(figure.size);
    for (int first = 0; const int length : groom.sizes) {
        const std::span strand = std::span(groom.points).subspan(std::exchange(first, first + length), length);
        const SurfaceHit hit = figure.skin.nearest(strand[0]);
        Eigen::Index corner = 0;
        hit.weights.maxCoeff(&corner);
        const int root = figure.skin.mesh().triangles[hit.triangle][corner];
        const bool isLong = (strand.back() - strand[0]).norm() > kRootFading * size;
        int guide = isLong ? coveringGuide(hair.guides, strand, strand.back(), radius) : -1;
        if (isLong && guide < 0) {
            guide = count(hair.guides);
            hair.guides.push_back(guideAlong(root, strand, size));
        }
        for (const Vec3f& point : strand) {
            HairGuides::Rider& rider = hair.strandRiders.emplace_back();
            rider.root = root;
            if (!isLong) continue;
            rider.hold = smoothstep(kRootFading * size, 0.0F, (point - strand[0]).norm());
            rideNearest(std::array{guide}, point, hair.guides, rider);
        }
    }
}

}  // namespace

HairGuides::HairGuides(const Figure& figure, const Groom& groom) {
    const TriangleMesh& surface = figure.character.surface;
    std::vector<std::vector<int>> pieces;
    std::vector<int> roots;
    for (const MeshPiece& piece : figure.pieces) {
        if (piece.role != MeshRole::Hair) continue;
        pieces.push_back(pointsOfTriangles(subMesh({{}, surface.triangles}, piece.triangles).triangles));
        std::ranges::copy(rootsOf(figure, pieces.back()), std::back_inserter(roots));
    }
    if (pieces.empty() && groom.sizes.empty()) return;
    const std::vector<float> distances = edgeDistances(surface.points, figure.neighbours, roots);
    // A full groom takes wider clumps, until it needs few enough guides.
    for (auto radius = static_cast<float>(kGuideRadius * figure.size / (groom.sizes.empty() ? 1 : 2));;
         radius *= 1.3F) {
        guides.clear();
        meshRiders.clear();
        strandRiders.clear();
        for (const std::vector<int>& points : pieces) addHairPiece(figure, points, distances, radius, *this);
        addStrands(figure, groom, radius, *this);
        if (count(guides) <= kMostGuides || radius > figure.size) return;
    }
}

}  // namespace sinew
