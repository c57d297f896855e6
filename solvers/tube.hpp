/// A tube of elliptical sections along a polyline: the shape of a muscle, with its signed distance field.
#pragma once

#include "solvers/math.hpp"

namespace sinew {

struct TubeSection {
    Vec3f centre = Vec3f::Zero();
    Vec3f tangent = Vec3f::UnitX();   ///< unit
    Vec3f wideAxis = Vec3f::UnitY();  ///< unit, square to the tangent
    Vec2f radii = Vec2f::Zero();      ///< wide and narrow half-widths [m], > 0

    [[nodiscard]] Vec3f narrowAxis() const { return tangent.cross(wideAxis); }
    /// How far the ellipse reaches along the unit `direction` [m].
    [[nodiscard]] float reachAlong(const Vec3f& direction) const {
        return Vec2f(wideAxis.dot(direction), narrowAxis().dot(direction)).cwiseProduct(radii).norm();
    }
    /// The point of the ellipse that the point `unit` of a unit circle maps to.
    [[nodiscard]] Vec3f outline(const Vec2f& unit) const {
        return centre + radii.x() * unit.x() * wideAxis + radii.y() * unit.y() * narrowAxis();
    }
};

struct TubeDistance {
    float distance;   ///< [m], negative inside. Exact for round sections and on an ellipse's axes, else approximate.
    Vec3f normal;     ///< outward, unit
    int element;      ///< the point lies between the planes of sections `element` and `element + 1`
    float fraction;   ///< from the first of those to the second
    float certainty;  ///< of the normal, which falls to 0 in the tube's middle
};

/// Searches along the tube from `startElement`, so a tube that doubles back answers for the part near that element.
/// The ends are rounded.
[[nodiscard]] TubeDistance tubeDistance(std::span<const TubeSection> tube, const Vec3f& point, int startElement);

/// The same, starting from the section nearest to `point`.
[[nodiscard]] TubeDistance tubeDistance(std::span<const TubeSection> tube, const Vec3f& point);

/// [m^3], without the rounded ends. Half-widths vary linearly between sections.
[[nodiscard]] double tubeVolume(std::span<const TubeSection> tube);

[[nodiscard]] Box3f tubeBounds(std::span<const TubeSection> tube);

}  // namespace sinew
