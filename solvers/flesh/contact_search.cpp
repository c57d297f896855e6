#include "solvers/flesh/contact_search.hpp"

#include "solvers/geometry/triangle_tree.hpp"

namespace sinew {
namespace {

constexpr float kMostAlike = 0.1F;  // the cosine between the normals of two sides that meet
constexpr float kSkinGap = 0.003F;  // [m]; it hides what flat triangles miss of a curved skin

/// How far from a patch's points a side may lie and still be paired with them. The middle of a large triangle, as a
/// coarse or a stretched skin has, is far from all its corners.
Floats reachOf(const Floats& radius) { return clamp(0.8F * radius, kContactReach, 2 * kContactReach); }

/// Whether two places are opposite sides of one limb, which cannot meet. `apart` leads from the second to the first.
Floats::Mask areBackToBack(const Vec3fs& apart, const Vec3fs& first, const Vec3fs& second) {
    constexpr float kThickestLimb = 0.2F;  // [m]
    // The product of two cosines. A groin and the back of a thigh face a little away from each other, and do meet.
    constexpr float kSurely = 0.25F;
    const Floats squared = apart.squaredNorm();
    const Floats a = first.dot(apart);
    const Floats b = -second.dot(apart);
    return (squared < kThickestLimb * kThickestLimb) & (a > 0) & (b > 0) & (a * b > kSurely * squared);
}

}  // namespace

/// A patch is a block of points, and a group is a block of patches.
struct ContactSearch::Patches {
    struct Spheres {
        Vec3fs centre = Vec3fs::Zero();
        Vec3fs normal = Vec3fs::Zero();
        Floats radius = 0;
        Floats spread = 0;  ///< of the normals about their mean
    };
    std::vector<Vec3fs> points, normals;  ///< by patch; spare lanes repeat the last point
    std::vector<Spheres> groups;
    std::vector<Box3f> groupBounds;  ///< with their reach

    Patches(std::span<const Vec3f> allPoints, std::span<const Vec3f> allNormals)
        : points(blocksFor(count(allPoints))),
          normals(points.size()),
          groups(blocksFor(count(points))),
          groupBounds(groups.size()) {
        const auto mean = [](const Vec3fs& v) { return Vec3f(Vec3f(v.x.sum(), v.y.sum(), v.z.sum()) / kBlock); };
        // A group's patches stay with one thread.
#pragma omp parallel for schedule(static, 8 * kBlock)
        for (int b = 0; b < count(points); ++b) {
            const Ints own = min(pointsOf(b), count(allPoints) - 1);
            const Vec3f centre = mean(points[b] = gather(allPoints, own));
            const float radius = -(-(points[b] - Vec3fs::all(centre)).norm()).least();
            Spheres& group = groups[b / kBlock];
            group.centre.set(b % kBlock, centre);
            group.normal.set(b % kBlock, mean(normals[b] = gather(allNormals, own)));
            group.radius.set(b % kBlock, radius);
            group.spread.set(b % kBlock, -(-(normals[b] - Vec3fs::all(group.normal[b % kBlock])).norm()).least());
            const Vec3f margin = Vec3f::Constant(radius + reachOf(radius)[0]);
            groupBounds[b / kBlock].extend(centre - margin).extend(centre + margin);
        }
    }
    [[nodiscard]] Spheres inAllLanes(int patch) const {
        const Spheres& group = groups[patch / kBlock];
        return {Vec3fs::all(group.centre[patch % kBlock]), Vec3fs::all(group.normal[patch % kBlock]),
                group.radius[patch % kBlock], group.spread[patch % kBlock]};
    }
};

ContactSearch::ContactSearch(TriangleMesh rest, const std::vector<bool>& isFree)
    : rest_(std::move(rest)),
      restNormals_(pointNormals(rest_.points, rest_.triangles)),
      fans_(pointTriangles(count(rest_.points), rest_.triangles)),
      restPatches_(std::make_unique<const Patches>(rest_.points, restNormals_)) {
    const int patches = count(restPatches_->points);
    std::vector<unsigned> frees(restPatches_->groups.size(), 0);
    for (int p = 0; p < count(isFree); ++p)
        if (isFree[p]) frees[p / (kBlock * kBlock)] |= 1U << (p / kBlock % kBlock);
    for (int patch = 0; patch < patches; ++patch) {
        const Patches::Spheres own = restPatches_->inAllLanes(patch);
        const bool isOwnFree = (frees[patch / kBlock] >> (patch % kBlock) & 1U) != 0;
        for (int g = 0; const Patches::Spheres& group : restPatches_->groups) {
            const unsigned bits =
                bitsOf((pointsOf(g) < patches) & ~areBackToBack(own.centre - group.centre, own.normal, group.normal));
            mayMeet_.push_back(static_cast<std::uint8_t>(isOwnFree ? bits : bits & frees[g]));
            ++g;
        }
    }
}

ContactSearch::~ContactSearch() = default;

/// Walks downhill over the triangles around `other`, the nearest point that faces this one.
FacingPair ContactSearch::pairNear(int point, int other, std::span<const Vec3f> points,
                                   std::span<const Vec3f> normals) const {
    constexpr int kMostFans = 3;
    constexpr float kClearlyNearer = 0.999F;  // so that rounding does not choose between two triangles on one edge
    constexpr float kSlip = 0.006F;           // [m]; how far past a triangle's edge a point is still held
    FacingPair pair;
    float nearest = std::numeric_limits<float>::max();
    const auto at = [&](std::span<const Vec3f> values, const FacingPair& on) {
        const Triangle& t = rest_.triangles[on.triangle];
        return Vec3f(on.weights[0] * values[t[0]] + on.weights[1] * values[t[1]] + on.weights[2] * values[t[2]]);
    };
    for (int fan = 0; fan < kMostFans; ++fan) {
        const float before = nearest;
        for (const int t : fans_[other]) {
            const auto& [a, b, c] = rest_.triangles[t];
            if (a == point || b == point || c == point) continue;
            const FacingPair trial{t, nearestInTriangle(points[point], points[a], points[b], points[c])};
            if (const float squared = (at(points, trial) - points[point]).squaredNorm();
                squared < kClearlyNearer * nearest) {
                nearest = squared;
                pair = trial;
            }
        }
        if (nearest == before || nearest > kContactReach * kContactReach / 4 || pair.weights.minCoeff() > 0) break;
        std::pair next(0.0F, other);
        for (int k = 0; k < 3; ++k)
            if (const int corner = rest_.triangles[pair.triangle][k]; corner != other)
                next = std::max(next, {pair.weights[k], corner});
        if (next.first == 0) break;
        other = next.second;
    }
    if (pair.triangle < 0) return pair;

    const Vec3f apart = points[point] - at(points, pair);
    const Vec3f restApart = rest_.points[point] - at(rest_.points, pair);
    const Vec3f otherNormal = at(normals, pair).normalized();
    const float height = apart.dot(otherNormal);
    const float beside = std::sqrt(std::max(nearest - height * height, 0.0F));
    pair.certainty = std::clamp(3 * (kMostAlike - otherNormal.dot(normals[point])), 0.0F, 1.0F) *
                     std::clamp(2 - 2 * beside / (0.8F * std::abs(height) + kSlip), 0.0F, 1.0F);
    // What lies behind a point, and is no nearer than it was at rest, is its own flesh.
    if (height < 0) pair.certainty *= smoothstep(1.3F, 2.0F, restApart.squaredNorm() / (nearest + 1e-12F));
    if (pair.certainty == 0) return {};
    pair.normal = (otherNormal - normals[point]).normalized();
    pair.distance = apart.dot(pair.normal);
    // Sides that are close at rest keep less of a gap, so that nothing moves in the bind pose.
    const float atRest = restApart.dot((at(restNormals_, pair).normalized() - restNormals_[point]).normalized());
    pair.gap = std::min(
        {kSkinGap, restApart.norm() / 4,
         std::max(atRest - std::abs(atRest) / 4, -kSkinGap) + std::max(restApart.norm() - apart.norm(), 0.0F) / 2});
    return pair;
}

void ContactSearch::find(std::span<const Vec3f> points, std::span<const Vec3f> normals,
                         std::vector<FacingPair>& pairs) const {
    constexpr float kMostAlikePatches = 0.6F;
    const Patches patches(points, normals);
    const Patches& rest = *restPatches_;
    pairs.assign(points.size(), {});
    const auto searchFrom = [&](int patch) {
        const Patches::Spheres own = patches.inAllLanes(patch);
        Floats nearest = std::numeric_limits<float>::max();
        Ints found = -1;
        const auto tryPatch = [&](int other) {
            const Patches::Spheres whole = patches.inAllLanes(other);
            const Floats reach = min(sqrt(nearest), reachOf(whole.radius));
            if (!any(((patches.points[patch] - whole.centre).squaredNorm() < square(reach + whole.radius)) &
                     (patches.normals[patch].dot(whole.normal) - whole.spread < kMostAlike)))
                return;
            for (int lane = 0; lane < kBlock; ++lane) {
                const Vec3fs apart = patches.points[patch] - Vec3fs::all(patches.points[other][lane]);
                const Vec3fs normal = Vec3fs::all(patches.normals[other][lane]);
                const Floats squared = apart.squaredNorm();
                Floats::Mask isBetter =
                    (squared < min(nearest, square(reach))) & (patches.normals[patch].dot(normal) < kMostAlike);
                if (!any(isBetter)) continue;
                const Vec3fs restApart = rest.points[patch] - Vec3fs::all(rest.points[other][lane]);
                isBetter &= ~((restApart.squaredNorm() < 1.2F * squared) & (normal.dot(apart) < 0)) &
                            ~areBackToBack(restApart, rest.normals[patch], Vec3fs::all(rest.normals[other][lane]));
                nearest = select(isBetter, squared, nearest);
                found = select(isBetter, Ints(std::min(other * kBlock + lane, count(points) - 1)), found);
            }
        };
        for (int g = 0; g < count(patches.groups); ++g) {
            if (patches.groupBounds[g].squaredExteriorDistance(own.centre[0]) > own.radius[0] * own.radius[0]) continue;
            const Patches::Spheres& group = patches.groups[g];
            const unsigned near = bitsOf(((group.centre - own.centre).squaredNorm() <
                                          square(own.radius + group.radius + reachOf(group.radius))) &
                                         (group.normal.dot(own.normal) < kMostAlikePatches));
            for (unsigned bits = near & mayMeet_[patch * patches.groups.size() + g]; bits != 0; bits &= bits - 1)
                tryPatch(g * kBlock + std::countr_zero(bits));
        }
        forEachSet((found >= 0) & (pointsOf(patch) < count(points)), [&](int lane) {
            pairs[patch * kBlock + lane] = pairNear(patch * kBlock + lane, found[lane], points, normals);
        });
    };
#pragma omp parallel for schedule(dynamic, 16)
    for (int patch = 0; patch < count(patches.points); ++patch) searchFrom(patch);
}

}  // namespace sinew
