#include "solvers/skin/cord_tent.hpp"

namespace sinew {
namespace {

// [adult m]
constexpr float kDeepestCord = 0.03F;   // that shows; one at half of that shows in full
constexpr float kCordSliding = 0.014F;  // under the skin, aside or deeper

}  // namespace

CordTent::CordTent(Cord cord, std::span<const TubeSection> sections, std::span<const Vec3f> skin,
                   std::span<const Vec3f> normals, float size)
    : cord_(std::move(cord)), size_(size) {
    constexpr float kRidgeWidth = 3;  // over the cord's
    Box3f bounds;
    float shares = 1e-9F;
    for (int i = 0; const TubeSection& section : sections.subspan(cord_.firstSection, cord_.shares.size())) {
        bounds.extend(section.centre);
        halfWidth_ += cord_.shares[i] * kRidgeWidth * std::sqrt(section.radii.prod());
        shares += cord_.shares[i++];
    }
    halfWidth_ = halfWidth_ / shares + 1e-9F;
    const float reach = (kDeepestCord + kCordSliding) * size;
    for (int p = 0; p < count(skin); ++p) {
        if (bounds.squaredExteriorDistance(skin[p]) > reach * reach) continue;
        const Vec3f offset = offsetOf(skin[p], sections).first;
        const float depth = offset.dot(normals[p]);
        if (depth > 0 && depth < reach && (offset - depth * normals[p]).norm() < halfWidth_ + kCordSliding * size)
            points_.push_back(p);
    }
}

std::pair<Vec3f, float> CordTent::offsetOf(const Vec3f& place, std::span<const TubeSection> sections) const {
    std::pair<Vec3f, float> nearest(place - sections[cord_.firstSection].centre, cord_.shares[0]);
    for (int i = 0; i + 1 < count(cord_.shares); ++i) {
        const Vec3f& from = sections[cord_.firstSection + i].centre;
        const Vec3f axis = sections[cord_.firstSection + i + 1].centre - from;
        const float along = std::clamp(axis.dot(place - from) / (axis.squaredNorm() + 1e-20F), 0.0F, 1.0F);
        const Vec3f offset = place - from - along * axis;
        if (offset.squaredNorm() < nearest.first.squaredNorm())
            nearest = {offset, mix(cord_.shares[i], cord_.shares[i + 1], along)};
    }
    return nearest;
}

float CordTent::heightAt(const Vec3f& place, const Vec3f& normal, std::span<const TubeSection> sections) const {
    constexpr float kLeastRidge = 0.002F;  // [adult m]
    constexpr float kRidgeSlope = 0.25F;   // what its half-width adds to that
    const auto [offset, share] = offsetOf(place, sections);
    const float aside = (offset - offset.dot(normal) * normal).norm();
    const float shows = share * smoothstep(kDeepestCord, kDeepestCord / 2, offset.norm() / size_);
    return shows * (kLeastRidge * size_ + kRidgeSlope * halfWidth_) * smoothstep(halfWidth_, 0.0F, aside);
}

}  // namespace sinew
