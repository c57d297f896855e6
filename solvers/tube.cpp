#include "solvers/tube.hpp"

namespace sinew {

TubeDistance tubeDistance(std::span<const TubeSection> tube, const Vec3f& point, int startElement) {
    // Interpolating between section planes, unlike the nearest point of a polyline, is continuous inside a bend.
    const auto ahead = [&](int i) { return (point - tube[i].centre).dot(tube[i].tangent); };
    int e = startElement;
    while (e > 0 && ahead(e) < 0) --e;
    while (e + 2 < count(tube) && ahead(e + 1) > 0) ++e;
    const float past = std::max(ahead(e), 0.0F);
    const float t = past / std::max(past + std::max(-ahead(e + 1), 0.0F), 1e-12F);

    const TubeSection& a = tube[e];
    const TubeSection& b = tube[e + 1];
    const Vec3f wideAxis = mix(a.wideAxis, b.wideAxis, t);
    const Vec2f radii = mix(a.radii, b.radii, t);
    const Vec3f offset = point - mix(a.centre, b.centre, t);

    // An ellipsoid's implicit function divided by the length of its gradient, with the narrow radius as unit.
    const float flatness = radii.y() / radii.x();
    const Vec3f alongWide = wideAxis * (offset.dot(wideAxis) / (wideAxis.squaredNorm() + 1e-12F));
    const Vec3f gradient = offset + (flatness * flatness - 1) * alongWide;
    const float slope = gradient.norm();
    if (slope < 1e-9F) return {-radii.minCoeff(), a.narrowAxis(), e, t, 0};
    const float level = std::sqrt(std::max(gradient.dot(offset), 0.0F));
    const float inverseSlope = 1 / slope;
    TubeDistance hit{level * (level - radii.y()) * inverseSlope, gradient * inverseSlope, e, t, 1};
    if (hit.distance >= 0) return hit;
    // Near the mid-plane of a flat section that measures to the far edge, where the face is far nearer.
    const float toFace =
        (offset - alongWide).norm() -
        std::sqrt(std::max(radii.y() * radii.y() - flatness * flatness * alongWide.squaredNorm(), 0.0F));
    hit.distance = std::max(hit.distance, toFace);
    hit.certainty = std::min(2 * slope / radii.y(), 1.0F);
    return hit;
}

TubeDistance tubeDistance(std::span<const TubeSection> tube, const Vec3f& point) {
    const auto nearest = std::ranges::min_element(
        tube.first(tube.size() - 1), {}, [&](const TubeSection& s) { return (s.centre - point).squaredNorm(); });
    return tubeDistance(tube, point, static_cast<int>(nearest - tube.begin()));
}

double tubeVolume(std::span<const TubeSection> tube) {
    double volume = 0;
    for (int e = 0; e + 1 < count(tube); ++e) {
        const Vec2f& a = tube[e].radii;
        const Vec2f& b = tube[e + 1].radii;
        volume += (tube[e + 1].centre - tube[e].centre).norm() * (a.prod() + (a + b).prod() + b.prod());
    }
    return volume * kPi / 6;
}

Box3f tubeBounds(std::span<const TubeSection> tube) {
    Box3f bounds;
    for (const TubeSection& section : tube) {
        const Vec3f reach = Vec3f::Constant(section.radii.maxCoeff());
        bounds.extend(section.centre - reach).extend(section.centre + reach);
    }
    return bounds;
}

}  // namespace sinew
