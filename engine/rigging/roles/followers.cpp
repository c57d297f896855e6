#include "engine/rigging/roles/followers.hpp"

#include <map>

#include "engine/rigging/skinning/skinning.hpp"
#include "solvers/geometry/triangle_tree.hpp"

namespace sinew {
namespace {

/// A point takes all of the skin's displacement within `full` of it, and none beyond `none` [m, on an adult].
struct FollowReach {
    float full;
    float none;
};
constexpr FollowReach kWornReach{0.05F, 0.13F};  // flesh that wobbles by less than `full` cannot catch up with it
constexpr FollowReach kSeamReach{0.04F, 0.09F};
constexpr float kMostClearance = 0.005F;   // [m]; a wider gap may close to this
constexpr float kSlipReach = 0.04F;        // [m]; a cover that is skinned this far aside no longer lies on its place
constexpr float kPushPerDisplacement = 4;  // so that a push fades out where the skin is plainly skinned
constexpr int kClearancePasses = 2;
constexpr int kMostSeamTrees = 32;  // further pieces of skin are tied to these alone

std::vector<int> pointsOfTriangles(std::span<const Triangle> triangles) {
    std::vector<int> points;
    for (const Triangle& triangle : triangles) points.insert(points.end(), triangle.begin(), triangle.end());
    std::ranges::sort(points);
    points.erase(std::unique(points.begin(), points.end()), points.end());
    return points;
}

void addTriangles(const Character& character, const MeshPiece& piece, std::vector<Triangle>& triangles) {
    for (const int t : piece.triangles) triangles.push_back(character.surface.triangles[t]);
}

/// The share of their skinning weights that a point and a place on the skin have in common.
float weightOverlap(const Character& character, int point, const Triangle& corners, const Vec3f& barycentric) {
    float overlap = 0;
    for (int c = 0; c < 3; ++c)
        for (const Influence& own : character.weights[point])
            for (const Influence& other : character.weights[corners[c]])
                if (own.joint == other.joint) overlap += barycentric[c] * std::min(own.weight, other.weight);
    return overlap;
}

/// Whether the same joints carry a point and a triangle, or joints next to each other. A hand that rests by a thigh is
/// not sewn to it.
bool areOnOneLimb(const Character& character, int point, const Triangle& corners) {
    constexpr float kLeastWeight = 0.2F;
    const Skeleton& skeleton = character.skeleton;
    for (const int corner : corners)
        for (const auto& [a, own] : character.weights[point])
            for (const auto& [b, other] : character.weights[corner])
                if (std::min(own, other) >= kLeastWeight &&
                    (a == b || skeleton[a].parent == b || skeleton[b].parent == a))
                    return true;
    return false;
}

/// The skin points beneath `point`, with weights that sum to `share`. The farther off it is, the wider they spread,
/// so that cloth across a hollow takes from both sides. Skin on the same bones counts most.
std::vector<Influence> skinBeneath(const Character& character, const TriangleTree& skin, int point,
                                   const SurfaceHit& nearest, float share) {
    constexpr float kSpread = 0.7F;          // of the distance to the skin
    constexpr float kStrangerWorth = 0.02F;  // of skin that shares no bone with it
    std::vector<Influence> sources;
    const auto add = [&](const SurfaceHit& hit) {
        const Triangle& corners = skin.mesh().triangles[hit.triangle];
        const float worth = kStrangerWorth + weightOverlap(character, point, corners, hit.weights);
        for (int c = 0; c < 3; ++c) sources.push_back({corners[c], worth * hit.weights[c]});
    };
    add(nearest);
    for (int axis = 0; axis < 3; ++axis)
        for (const float step : {-kSpread, kSpread})
            add(skin.nearest(character.surface.points[point] + step * nearest.distance * Vec3f::Unit(axis)));
    sources = tidyInfluences(sources);
    for (Influence& source : sources) source.weight *= share;
    return sources;
}

float followedShare(const FollowReach& reach, float distance) {
    return smoothstep(reach.none, reach.full, std::abs(distance));
}

}  // namespace

Vec3f Followers::Spot::of(std::span<const Vec3f> byPoint) const {
    return weights[0] * byPoint[corners[0]] + weights[1] * byPoint[corners[1]] + weights[2] * byPoint[corners[2]];
}

Followers::Followers(const Character& character, std::span<const MeshPiece> pieces, double size)
    : size_(static_cast<float>(size)) {
    if (character.skeleton.empty()) return;
    TriangleMesh skin{character.surface.points, {}};
    std::vector<Triangle> worn;
    for (const MeshPiece& piece : pieces) {
        if (piece.role == MeshRole::Skin)
            addTriangles(character, piece, skin.triangles);
        else if (piece.role != MeshRole::Rigid && piece.role != MeshRole::Ignore)
            addTriangles(character, piece, worn);
    }
    // A point that is welded to the skin is skin.
    std::vector<bool> isSkin(skin.points.size(), false);
    for (const Triangle& triangle : skin.triangles)
        for (const int p : triangle) isSkin[p] = true;
    for (int p = 0; p < count(isSkin); ++p)
        if (!isSkin[p]) unsimulated_.push_back(p);

    for (const MeshPiece& piece : pieces) {
        if (piece.role != MeshRole::Rigid) continue;
        std::vector<Triangle> triangles;
        addTriangles(character, piece, triangles);
        RigidPiece rigid{pointsOfTriangles(triangles), {}};
        for (const int p : rigid.points)
            rigid.influences.insert(rigid.influences.end(), character.weights[p].begin(), character.weights[p].end());
        rigid.influences = tidyInfluences(rigid.influences);
        std::erase_if(rigid.points, [&](int p) { return isSkin[p]; });
        rigid_.push_back(std::move(rigid));
    }
    bindSeams(character, pieces);
    if (!worn.empty()) {
        bindWorn(character, TriangleTree(skin), worn);
        findCoveredSkin(skin, TriangleTree({skin.points, worn}));
    }
    listSkinInUse(skin);
}

void Followers::bindSeams(const Character& character, std::span<const MeshPiece> pieces) {
    std::map<int, std::pair<float, std::vector<Triangle>>> byShell;
    for (const MeshPiece& piece : pieces) {
        if (piece.role != MeshRole::Skin) continue;
        byShell[piece.shell].first += piece.area;
        addTriangles(character, piece, byShell[piece.shell].second);
    }
    std::vector<std::pair<float, std::vector<Triangle>>> shells;
    shells.reserve(byShell.size());
    for (auto& [number, shell] : byShell) shells.push_back(std::move(shell));
    std::ranges::stable_sort(shells, std::greater(), [](const auto& shell) { return shell.first; });

    TriangleMesh larger{character.surface.points, {}};
    std::optional<TriangleTree> tree;
    for (int s = 1; s < count(shells); ++s) {
        if (!tree || s <= kMostSeamTrees) {
            larger.triangles.insert(larger.triangles.end(), shells[s - 1].second.begin(), shells[s - 1].second.end());
            tree.emplace(larger);
        }
        Binding& seam = seams_.emplace_back();
        for (const int p : pointsOfTriangles(shells[s].second)) {
            const std::optional<SurfaceHit> hit = tree->nearestWithin(larger.points[p], kSeamReach.none * size_);
            if (!hit || !areOnOneLimb(character, p, larger.triangles[hit->triangle])) continue;
            const float share = followedShare(kSeamReach, hit->distance / size_);
            seam.points.push_back(p);
            seam.sources.push(skinBeneath(character, *tree, p, *hit, share));
        }
    }
}

void Followers::bindWorn(const Character& character, const TriangleTree& skin, std::span<const Triangle> worn) {
    std::vector<int> points = pointsOfTriangles(worn);
    std::erase_if(points, [&](int p) { return !std::ranges::binary_search(unsimulated_, p); });
    std::vector<SurfaceHit> feet(points.size());
    std::vector<std::vector<Influence>> sources(points.size());
#pragma omp parallel for schedule(dynamic, 256)
    for (int i = 0; i < count(points); ++i) {
        feet[i] = skin.nearest(character.surface.points[points[i]]);
        if (const float share = followedShare(kWornReach, feet[i].distance / size_); share > 0)
            sources[i] = skinBeneath(character, skin, points[i], feet[i], share);
    }
    for (int i = 0; i < count(points); ++i) {
        if (sources[i].empty()) continue;
        const int p = points[i];
        const SurfaceHit& foot = feet[i];
        worn_.points.push_back(p);
        worn_.sources.push(sources[i]);
        const float height = foot.normal.dot(character.surface.points[p] - foot.position);
        if (height > 0)
            clearances_.push_back({{{p, p, p}, Vec3f::UnitX()},
                                   {skin.mesh().triangles[foot.triangle], foot.weights},
                                   std::min(height, kMostClearance * size_)});
    }
}

/// Skin that is finer than its cover can rise between the cover's points.
void Followers::findCoveredSkin(const TriangleMesh& skin, const TriangleTree& worn) {
    const std::vector<Vec3f> normals = pointNormals(skin.points, skin.triangles);
    for (const int p : pointsOfTriangles(skin.triangles)) {
        const std::optional<SurfaceHit> hit = worn.cast(skin.points[p], normals[p]);
        if (!hit || hit->distance > kWornReach.full * size_) continue;
        const Triangle& corners = worn.mesh().triangles[hit->triangle];
        if (std::ranges::all_of(corners, [&](int corner) { return std::ranges::binary_search(unsimulated_, corner); }))
            clearances_.push_back({{corners, hit->weights},
                                   {{p, p, p}, Vec3f::UnitX()},
                                   std::min(hit->distance, kMostClearance * size_)});
    }
}

void Followers::listSkinInUse(const TriangleMesh& skin) {
    std::vector<bool> isUsed(skin.points.size(), false);
    for (const Clearance& clearance : clearances_)
        for (const int p : clearance.skin.corners) isUsed[p] = true;
    for (const Triangle& triangle : skin.triangles)
        if (std::ranges::any_of(triangle, [&](int p) { return isUsed[p]; })) covered_.push_back(triangle);
    for (const Influence& source : worn_.sources.items()) isUsed[source.joint] = true;
    for (const Binding& seam : seams_) {
        for (const int p : seam.points) isUsed[p] = true;
        for (const Influence& source : seam.sources.items()) isUsed[source.joint] = true;
    }
    for (int p = 0; p < count(isUsed); ++p)
        if (isUsed[p]) skinInUse_.push_back(p);
}

/// Each point of a cover takes the longest push that is asked of it, so pushes do not add up or depend on order.
void Followers::keepClear(std::span<const Vec3f> displacements, std::span<Vec3f> points) const {
    const std::vector<Vec3f> normals = areaNormals(points, covered_);
    std::vector<Vec3f> pushes(points.size(), Vec3f::Zero());
    for (int pass = 0; pass < kClearancePasses; ++pass) {
        for (const auto& [cover, skin, least] : clearances_) {
            const Vec3f normal = skin.of(normals).normalized();
            const Vec3f gap = cover.of(points) - skin.of(points);
            const float height = gap.dot(normal);
            if (height >= least) continue;
            const float depth = std::min(least - height, kPushPerDisplacement * skin.of(displacements).norm()) *
                                smoothstep(kSlipReach, kSlipReach / 2, gap.norm() / size_);
            for (int c = 0; c < 3; ++c)
                if (const Vec3f push = std::min(cover.weights[c] / cover.weights.squaredNorm(), 1.0F) * depth * normal;
                    push.squaredNorm() > pushes[cover.corners[c]].squaredNorm())
                    pushes[cover.corners[c]] = push;
        }
        for (const int p : worn_.points) {
            points[p] += pushes[p];
            pushes[p].setZero();
        }
    }
}

void Followers::move(const Character& character, std::span<const Rigid> pose, const Vec3& origin,
                     std::span<const Vec3f> shapeDeltas, double blend, std::span<Vec3f> points) const {
    if (unsimulated_.empty() && seams_.empty()) return;
    const auto shaped = [&](int p) -> Vec3 { return (character.surface.points[p] + shapeDeltas[p]).cast<double>(); };
    const auto skinned = [&](int p) -> Vec3f {
        return (skinLinearly(pose, character.weights[p], shaped(p)) - origin).cast<float>();
    };
    std::vector<Vec3f> displacements(points.size(), Vec3f::Zero());
#pragma omp parallel
    {
#pragma omp for nowait
        for (int i = 0; i < count(skinInUse_); ++i)
            displacements[skinInUse_[i]] = points[skinInUse_[i]] - skinned(skinInUse_[i]);
#pragma omp for nowait
        for (int i = 0; i < count(unsimulated_); ++i) points[unsimulated_[i]] = skinned(unsimulated_[i]);
    }
    if (blend == 0) return;

    for (const Binding& seam : seams_) {
        for (int i = 0; i < count(seam.points); ++i) {
            const int p = seam.points[i];
            Vec3f change = Vec3f::Zero();
            for (const auto& [source, weight] : seam.sources[i])
                change += weight * (displacements[source] - displacements[p]);
            points[p] += change;
            displacements[p] += change;
        }
    }
    for (int i = 0; i < count(worn_.points); ++i)
        points[worn_.points[i]] += weightedSum(worn_.sources[i], displacements);
    if (!clearances_.empty()) keepClear(displacements, points);

    const DualQuaternions blender(pose);
    for (const RigidPiece& piece : rigid_) {
        if (piece.influences.size() == 1) continue;  // its skinning is rigid already
        const Rigid placement = blender.blend(piece.influences);
        for (const int p : piece.points)
            points[p] =
                mix(points[p], Vec3f((placement * shaped(p) - origin).cast<float>()), static_cast<float>(blend));
    }
}

}  // namespace sinew
