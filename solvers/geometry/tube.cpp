#include "solvers/geometry/tube.hpp"

namespace sinew {

namespace {

TubeDistance searchTubes(std::span<const TubeSection> sections, const TubeSearch& search, const Vec3fs& point) {
    // Interpolating between section planes, unlike the nearest point of a polyline, is continuous inside a bend.
    Ints e = search.start;
    Floats past;
    Floats beyond;
    TubeSections<float> a;
    TubeSections<float> b;
    while (true) {
        a = gather(sections, e);
        b = gather(sections, e + 1);
        past = (point - a.centre).dot(a.tangent);
        beyond = (point - b.centre).dot(b.tangent);
        const Ints back = (e > search.first) & (past < 0);
        const Ints on = (e < search.last) & (beyond > 0) & ~back;
        if (!any(back | on)) break;
        e += back - on;  // a set mask is -1
    }
    past = max(past, 0);
    const Floats t = past / max(past + max(-beyond, 0), 1e-12F);
    const Vec3fs wideAxis = mix(a.wideAxis, b.wideAxis, t);
    const Floats wide = mix(a.wide, b.wide, t);
    const Floats narrow = mix(a.narrow, b.narrow, t);
    const Vec3fs offset = point - mix(a.centre, b.centre, t);

    // An ellipsoid's implicit function divided by the length of its gradient, with the narrow radius as unit.
    const Floats flatness = square(narrow / wide);
    const Vec3fs alongWide = wideAxis * (offset.dot(wideAxis) / (wideAxis.squaredNorm() + 1e-12F));
    const Vec3fs gradient = offset + (flatness - 1) * alongWide;
    const Floats slope = gradient.norm();
    const Floats level = sqrt(max(gradient.dot(offset), 0));
    const Floats inverseSlope = 1 / (slope + 1e-15F);
    const Floats distance = select(slope < 1e-9F, -min(wide, narrow), level * (level - narrow) * inverseSlope);
    // Near the mid-plane of a flat section that measures to the far edge, where the face is far nearer.
    const Floats toFace =
        (offset - alongWide).norm() - sqrt(max(square(narrow) - flatness * alongWide.squaredNorm(), 0));
    return {select(distance < 0, max(distance, toFace), distance), gradient * inverseSlope, e, t,
            select(distance < 0, min(2 * slope / narrow, 1), 1)};
}

}  // namespace

TubeDistance tubeDistance(std::span<const TubeSection> sections, const TubeSearch& search, const Vec3fs& points) {
    TubeDistance hit;
    inlined([&] { hit = searchTubes(sections, search, points); });
    return hit;
}

TubeDistance tubeDistance(std::span<const TubeSection> tube, const Vec3fs& points) {
    TubeSearch search{0, count(tube) - 2, 0};
    inlined([&] {
        Floats least = std::numeric_limits<float>::max();
        for (int e = 0; e + 1 < count(tube); ++e) {
            const Floats apart = (points - Vec3fs::all(tube[e].centre)).squaredNorm();
            search.start = select(apart < least, Ints(e), search.start);
            least = min(least, apart);
        }
    });
    return tubeDistance(tube, search, points);
}

double tubeVolume(std::span<const TubeSection> tube) {
    double volume = 0;
    for (int e = 0; e + 1 < count(tube); ++e) {
        const Vec2f& a = tube[e].radii;
        const Vec2f& b = tube[e + 1].radii;
        const Vec3f chord = tube[e + 1].centre - tube[e].centre;
        volume += std::max(chord.dot(tube[e].tangent + tube[e + 1].tangent), chord.norm()) / 2 *
                  (a.prod() + (a + b).prod() + b.prod());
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
