#include "solvers/skin/cord_tent.hpp"

#include "solvers/simd/blocks.hpp"

namespace sinew {
namespace {

// [adult m]
constexpr float kDeepestCord = 0.03F;   // that shows; one at half of that shows in full
constexpr float kCordSliding = 0.014F;  // under the skin, aside or deeper

/// From the nearest point of the cord's axis [m], and the cord's share there.
std::pair<Vec3fs, Floats> offsetFromCord(const Cord& cord, const Vec3fs& place, std::span<const TubeSection> sections) {
    Vec3fs nearest = place - Vec3fs::all(sections[cord.firstSection].centre);
    Floats share = cord.shares[0];
    for (int i = 0; i + 1 < count(cord.shares); ++i) {
        const Vec3f& from = sections[cord.firstSection + i].centre;
        const Vec3f axis = sections[cord.firstSection + i + 1].centre - from;
        const Vec3fs fromStart = place - Vec3fs::all(from);
        const Floats along = clamp(fromStart.dot(Vec3fs::all(axis)) * (1 / (axis.squaredNorm() + 1e-20F)), 0, 1);
        const Vec3fs offset = fromStart - along * Vec3fs::all(axis);
        const Floats::Mask isNearer = offset.squaredNorm() < nearest.squaredNorm();
        nearest = select(isNearer, offset, nearest);
        share = select(isNearer, mix(Floats(cord.shares[i]), Floats(cord.shares[i + 1]), along), share);
    }
    return {nearest, share};
}

}  // namespace

CordTent::CordTent(Cord cord, std::span<const TubeSection> sections, std::span<const Vec3f> skin,
                   std::span<const Vec3f> normals, float size)
    : cord_(std::move(cord)), size_(size) {
    constexpr float kRidgeWidth = 3;        // over the cord's
    constexpr float kWidestRidge = 0.018F;  // [adult m], to either side
    Box3f bounds;
    float shares = 1e-9F;
    for (int i = 0; const TubeSection& section : sections.subspan(cord_.firstSection, cord_.shares.size())) {
        bounds.extend(section.centre);
        halfWidth_ += cord_.shares[i] * std::min(kRidgeWidth * std::sqrt(section.radii.prod()), kWidestRidge * size);
        shares += cord_.shares[i++];
    }
    halfWidth_ = halfWidth_ / shares + 1e-9F;
    const float reach = (kDeepestCord + kCordSliding) * size;
    for (int p = 0; p < count(skin); ++p) {
        if (bounds.squaredExteriorDistance(skin[p]) > reach * reach) continue;
        const Vec3f offset = offsetFromCord(cord_, Vec3fs::all(skin[p]), sections).first[0];
        const float depth = offset.dot(normals[p]);
        // The skin has been smoothed, which sinks it below a cord that lies close under a convex part.
        const bool isUnder = depth > -kCordSliding * size && depth < reach;
        if (isUnder && (offset - depth * normals[p]).norm() < halfWidth_ + kCordSliding * size) points_.push_back(p);
    }
}

void CordTent::lift(std::span<const Vec3f> skin, std::span<const Vec3f> normals, std::span<const Quatf> rotations,
                    std::span<const TubeSection> sections, std::span<float> heights) const {
    constexpr float kLeastRidge = 0.002F;  // [adult m]
    constexpr float kRidgeSlope = 0.25F;   // what its half-width adds to that
    parallelFor(blocksFor(count(points_)), [&](int b) {
        const Ints own = Ints::of([&](int lane) { return points_[std::min(b * kBlock + lane, count(points_) - 1)]; });
        const Vec4fs turn = gatherFours([&](int lane) { return rotations[own[lane]].coeffs().data(); });
        const auto [offset, share] = offsetFromCord(cord_, gather(skin, own), sections);
        const Floats aside = offset.across(Quatfs{turn.xyz, turn.w} * gather(normals, own)).norm();
        const Floats shows = share * smoothstep(kDeepestCord * size_, kDeepestCord * size_ / 2, offset.norm());
        const Floats ridge =
            shows * (kLeastRidge * size_ + kRidgeSlope * halfWidth_) * smoothstep(halfWidth_, 0.0F, aside);
        for (int lane = 0; lane < std::min(kBlock, count(points_) - b * kBlock); ++lane)
            heights[own[lane]] += ridge[lane];
    });
}

}  // namespace sinew
