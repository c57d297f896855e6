/// A tube of elliptical sections along a polyline: the shape of a muscle, with its signed distance field.
#pragma once

#include "solvers/simd/blocks.hpp"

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

/// Sections, one to a lane.
template <class Scalar>
struct TubeSections {
    Vectors<Scalar> centre, tangent, wideAxis;
    Lanes<Scalar> wide, narrow;

    [[nodiscard]] Vectors<Scalar> narrowAxis() const { return tangent.cross(wideAxis); }
    [[nodiscard]] TubeSection operator[](int lane) const {
        return {centre[lane].template cast<float>(), tangent[lane].template cast<float>(),
                wideAxis[lane].template cast<float>(), Vec2f(wide[lane], narrow[lane])};
    }
};

using MuscleSection = TubeSections<double>;

/// Of the piece between two sections, whose half-widths vary linearly [m^2].
[[nodiscard]] inline Doubles meanArea(const MuscleSection& a, const MuscleSection& b) {
    return (a.wide * a.narrow + (a.wide + b.wide) * (a.narrow + b.narrow) + b.wide * b.narrow) * (kPi / 6);
}

/// Of that piece, square to its sections, which shear may have tilted [m].
[[nodiscard]] inline Doubles heightOf(const MuscleSection& a, const MuscleSection& b) {
    const Vec3s chord = b.centre - a.centre;
    return max(chord.dot(a.tangent + b.tangent), chord.norm()) / 2;
}

/// [m^3], without the rounded ends.
[[nodiscard]] inline Doubles tubeVolume(std::span<const MuscleSection> tube) {
    Doubles volume = 0;
    for (int e = 0; e + 1 < count(tube); ++e) volume += heightOf(tube[e], tube[e + 1]) * meanArea(tube[e], tube[e + 1]);
    return volume;
}

[[nodiscard]] inline TubeSections<float> gather(std::span<const TubeSection> sections, const Ints& indices) {
    static_assert(sizeof(TubeSection) == 11 * sizeof(float));
    const auto from = [&](int first) {
        return gatherFours([&](int lane) { return reinterpret_cast<const float*>(&sections[indices[lane]]) + first; });
    };
    const Vec4fs a = from(0), b = from(4), c = from(7);
    return {a.xyz, {a.w, b.xyz.x, b.xyz.y}, {b.xyz.z, b.w, c.xyz.y}, c.xyz.z, c.w};
}

/// Writes each lane to `addressOf(lane)`.
template <class AddressOf>
void scatter(const MuscleSection& sections, const AddressOf& addressOf) {
    const auto to = [&](int first) {
        return [&addressOf, first](int lane) { return reinterpret_cast<float*>(addressOf(lane)) + first; };
    };
    const auto& [centre, tangent, wideAxis, wide, narrow] = sections;
    scatterFours({centre.x, centre.y, centre.z, tangent.x}, to(0));
    scatterFours({tangent.y, tangent.z, wideAxis.x, wideAxis.y}, to(4));
    scatterFours({wideAxis.y, wideAxis.z, wide, narrow}, to(7));
}

/// Where a search along each lane's tube may go, and where it starts. An element has the number of its first section.
struct TubeSearch {
    Ints first;
    Ints last;
    Ints start;
};

struct TubeDistance {
    Floats distance;   ///< [m], negative inside. Exact for round sections and on an ellipse's axes, else approximate.
    Vec3fs normal;     ///< outward and unit, but zero on the centre line
    Ints element;      ///< the point lies between the planes of sections `element` and `element + 1`
    Floats fraction;   ///< from the first of those to the second
    Floats certainty;  ///< of the normal, which falls to 0 in the tube's middle
};

/// A tube that doubles back answers for the part near the search's start. The ends are rounded.
[[nodiscard]] TubeDistance tubeDistance(std::span<const TubeSection> sections, const TubeSearch& search,
                                        const Vec3fs& points);

/// From one tube, starting at the section nearest to each point.
[[nodiscard]] TubeDistance tubeDistance(std::span<const TubeSection> tube, const Vec3fs& points);

/// [m^3], without the rounded ends. Half-widths vary linearly between sections.
[[nodiscard]] double tubeVolume(std::span<const TubeSection> tube);

[[nodiscard]] Box3f tubeBounds(std::span<const TubeSection> tube);

}  // namespace sinew
