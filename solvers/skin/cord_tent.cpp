#include "solvers/skin/cord_tent.hpp"

namespace sinew {
namespace {

// [adult m]
constexpr float kDeepest = 0.028F;      // of a cord that shows; one at half of that shows in full
constexpr float kCordSliding = 0.014F;  // under the skin, aside or deeper
constexpr float kRidgeWidth = 3;        // over the cord's
constexpr float kRidgeSlope = 0.35F;    // its height over its half-width

}  // namespace

CordTent::CordTent(Cord cord, std::span<const TubeSection> sections, std::span<const Vec3f> skin,
                   std::span<const Vec3f> normals, float size)
    : cord_(std::move(cord)), size_(size) {
    Box3f bounds;
    for (const TubeSection& section : sections.subspan(cord_.firstSection, cord_.shares.size()))
        bounds.extend(section.centre);
    const float reach = (kDeepest + kCordSliding) * size;
    for (int p = 0; p < count(skin); ++p) {
        if (bounds.squaredExteriorDistance(skin[p]) > reach * reach) continue;
        const auto [offset, radius, share] = footOf(skin[p], sections);
        const float depth = offset.dot(normals[p]);
        if (depth > 0 && depth < reach &&
            (offset - depth * normals[p]).norm() < kRidgeWidth * radius + kCordSliding * size)
            points_.push_back(p);
    }
}

CordTent::Foot CordTent::footOf(const Vec3f& place, std::span<const TubeSection> sections) const {
    Foot nearest{Vec3f::Constant(INFINITY), 0, 0};
    for (int i = 0; i + 1 < count(cord_.shares); ++i) {
        const TubeSection& from = sections[cord_.firstSection + i];
        const TubeSection& to = sections[cord_.firstSection + i + 1];
        const Vec3f axis = to.centre - from.centre;
        const float along = std::clamp(axis.dot(place - from.centre) / (axis.squaredNorm() + 1e-20F), 0.0F, 1.0F);
        const Vec3f offset = place - from.centre - along * axis;
        if (offset.squaredNorm() < nearest.offset.squaredNorm())
            nearest = {offset, mix(from.radii.x(), to.radii.x(), along),
                       mix(cord_.shares[i], cord_.shares[i + 1], along)};
    }
    return nearest;
}

float CordTent::heightAt(const Vec3f& place, const Vec3f& normal, std::span<const TubeSection> sections) const {
    const auto [offset, radius, share] = footOf(place, sections);
    const float depth = offset.dot(normal);
    const float width = kRidgeWidth * radius;
    const float aside = (offset - depth * normal).norm() / width;
    const float shows = share * smoothstep(kDeepest, kDeepest / 2, (offset.norm() - radius) / size_);
    return shows * kRidgeSlope * width * smoothstep(1.0F, 0.0F, aside);
}

}  // namespace sinew
