#include "engine/rigging/roles/followers.hpp"

#include <map>

#include "engine/rigging/skinning/skinning.hpp"

namespace sinew {
namespace {

/// A point takes all of the skin's displacement within `full` of it, and none beyond `none` [m, on an adult].
struct FollowReach {
    float full;
    float none;
};
constexpr FollowReach kWornReach{0.05F, 0.13F};  // flesh that wobbles by less than `full` cannot catch up with it
constexpr FollowReach kSeamReach{0.04F, 0.09F};
constexpr float kSpread = 0.7F;     // of the distance to the skin; a seam's rim takes less
constexpr int kMostSeamTrees = 32;  // further pieces of skin are tied to these alone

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
                                   const SurfaceHit& nearest, float share, float spread) {
    constexpr float kStrangerWorth = 0.02F;  // of skin that shares no bone with it
    std::vector<Influence> sources;
    const auto add = [&](const SurfaceHit& hit) {
        const Triangle& corners = skin.mesh().triangles[hit.triangle];
        const float worth = kStrangerWorth + weightOverlap(character, point, corners, hit.weights);
        for (int c = 0; c < 3; ++c) sources.push_back({corners[c], worth * hit.weights[c]});
    };
    add(nearest);
    for (int axis = 0; axis < 3; ++axis)
        for (const float step : {-spread, spread})
            add(skin.nearest(character.surface.points[point] + step * nearest.distance * Vec3f::Unit(axis)));
    sources = tidyInfluences(sources);
    for (Influence& source : sources) source.weight *= share;
    return sources;
}

float followedShare(const FollowReach& reach, float distance) {
    return smoothstep(reach.none, reach.full, std::abs(distance));
}

}  // namespace

Followers::Followers(const Character& character, std::span<const MeshPiece> pieces, double size)
    : size_(static_cast<float>(size)) {
    if (character.skeleton.empty()) return;
    TriangleMesh skin{character.surface.points, {}};
    std::vector<Triangle> worn;
    for (const MeshPiece& piece : pieces) {
        if (piece.role == MeshRole::Skin)
            addTriangles(character, piece, skin.triangles);
        else if (piece.isWorn())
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
        const TriangleTree tree(skin);
        bindWorn(character, tree, worn);
        clearance_ = Clearance(tree, worn, size);
    }
    listSkinInUse(count(skin.points));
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
            seam.sources.push(
                skinBeneath(character, *tree, p, *hit, share,
                            kSpread * smoothstep(0.0F, kSeamReach.full, std::abs(hit->distance) / size_)));
        }
    }
}

void Followers::bindWorn(const Character& character, const TriangleTree& skin, std::span<const Triangle> worn) {
    std::vector<int> points = pointsOfTriangles(worn);
    std::erase_if(points, [&](int p) { return !std::ranges::binary_search(unsimulated_, p); });
    std::vector<std::vector<Influence>> sources(points.size());
#pragma omp parallel for schedule(dynamic, 256)
    for (int i = 0; i < count(points); ++i) {
        const SurfaceHit foot = skin.nearest(character.surface.points[points[i]]);
        if (const float share = followedShare(kWornReach, foot.distance / size_); share > 0)
            sources[i] = skinBeneath(character, skin, points[i], foot, share, kSpread);
    }
    for (int i = 0; i < count(points); ++i) {
        if (sources[i].empty()) continue;
        worn_.points.push_back(points[i]);
        worn_.sources.push(sources[i]);
    }
}

void Followers::listSkinInUse(int pointCount) {
    std::vector<bool> isUsed(pointCount, false);
    for (const int p : pointsOfTriangles(clearance_.coveredSkin())) isUsed[p] = true;
    for (const Influence& source : worn_.sources.items()) isUsed[source.joint] = true;
    for (const Binding& seam : seams_) {
        for (const int p : seam.points) isUsed[p] = true;
        for (const Influence& source : seam.sources.items()) isUsed[source.joint] = true;
    }
    for (int p = 0; p < count(isUsed); ++p)
        if (isUsed[p]) skinInUse_.push_back(p);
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
    clearance_.keep(displacements, points);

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
