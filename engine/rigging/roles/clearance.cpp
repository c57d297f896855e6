#include "engine/rigging/roles/clearance.hpp"

namespace sinew {
namespace {

// Lengths are for an adult.
constexpr float kCoverReach = 0.05F;       // [m]; what is farther off covers no skin
constexpr float kMostClearance = 0.005F;   // [m]; a wider gap may close to this
constexpr float kSlipReach = 0.04F;        // [m]; a cover that is skinned this far aside no longer lies on its place
constexpr float kPushPerDisplacement = 4;  // so that a push fades out where the skin is plainly skinned
constexpr int kClearancePasses = 2;

}  // namespace

std::vector<int> pointsOfTriangles(std::span<const Triangle> triangles) {
    std::vector<int> points;
    for (const Triangle& triangle : triangles) points.insert(points.end(), triangle.begin(), triangle.end());
    std::ranges::sort(points);
    points.erase(std::unique(points.begin(), points.end()), points.end());
    return points;
}

Vec3f Clearance::Spot::of(std::span<const Vec3f> byPoint) const {
    return weights[0] * byPoint[corners[0]] + weights[1] * byPoint[corners[1]] + weights[2] * byPoint[corners[2]];
}

void Clearance::addGap(const Spot& cover, const Spot& skin, float restHeight) {
    if (restHeight > 0) gaps_.push_back({cover, skin, std::min(restHeight, kMostClearance * size_)});
}

Clearance::Clearance(const TriangleTree& skin, std::span<const Triangle> worn, double size)
    : size_(static_cast<float>(size)), worn_(pointsOfTriangles(worn)) {
    if (worn.empty()) return;
    const auto& [points, triangles] = skin.mesh();
    const std::vector<int> skinPoints = pointsOfTriangles(triangles);
    // A point that is welded to the skin is skin.
    const auto isSkin = [&](int p) { return std::ranges::binary_search(skinPoints, p); };
    std::erase_if(worn_, isSkin);
    for (const int p : worn_)
        if (const std::optional<SurfaceHit> foot = skin.nearestWithin(points[p], kCoverReach * size_))
            addGap({{p, p, p}, Vec3f::UnitX()}, {triangles[foot->triangle], foot->weights},
                   foot->normal.dot(points[p] - foot->position));

    // Skin that is finer than its cover can rise between the cover's points.
    const TriangleTree covers({points, {worn.begin(), worn.end()}});
    const std::vector<Vec3f> normals = pointNormals(points, triangles);
    for (const int p : skinPoints)
        if (const std::optional<SurfaceHit> hit = covers.cast(points[p], normals[p]);
            hit && hit->distance < kCoverReach * size_ && std::ranges::none_of(worn[hit->triangle], isSkin))
            addGap({worn[hit->triangle], hit->weights}, {{p, p, p}, Vec3f::UnitX()}, hit->distance);

    std::vector<bool> isCovered(points.size(), false);
    for (const Gap& gap : gaps_)
        for (const int p : gap.skin.corners) isCovered[p] = true;
    for (const Triangle& triangle : triangles)
        if (std::ranges::any_of(triangle, [&](int p) { return isCovered[p]; })) covered_.push_back(triangle);
}

/// Each point of a cover takes the longest push that is asked of it, so pushes do not add up or depend on order.
void Clearance::keep(std::span<const Vec3f> displacements, std::span<Vec3f> points) const {
    if (gaps_.empty()) return;
    const std::vector<Vec3f> normals = areaNormals(points, covered_);
    std::vector<Vec3f> pushes(points.size(), Vec3f::Zero());
    std::vector<Vec3f> asked(gaps_.size());
    for (int pass = 0; pass < kClearancePasses; ++pass) {
#pragma omp parallel for
        for (int g = 0; g < count(gaps_); ++g) {
            const auto& [cover, skin, least] = gaps_[g];
            const Vec3f normal = skin.of(normals).normalized();
            const Vec3f gap = cover.of(points) - skin.of(points);
            const float height = gap.dot(normal);
            asked[g].setZero();
            if (height >= least) continue;
            asked[g] = std::min(least - height, kPushPerDisplacement * skin.of(displacements).norm()) *
                       smoothstep(kSlipReach, kSlipReach / 2, gap.norm() / size_) * normal;
        }
        for (int g = 0; g < count(gaps_); ++g) {
            const Spot& cover = gaps_[g].cover;
            for (int c = 0; c < 3 && !asked[g].isZero(0); ++c)
                if (const Vec3f push = std::min(cover.weights[c] / cover.weights.squaredNorm(), 1.0F) * asked[g];
                    push.squaredNorm() > pushes[cover.corners[c]].squaredNorm())
                    pushes[cover.corners[c]] = push;
        }
        for (const int p : worn_) {
            points[p] += pushes[p];
            pushes[p].setZero();
        }
    }
}

}  // namespace sinew
