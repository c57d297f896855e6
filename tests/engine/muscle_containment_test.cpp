#include "engine/output/bake/muscle_containment.hpp"

#include "solvers/geometry/implicit_solid.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

constexpr float kCell = 0.01F;       // [m]
constexpr float kBody = 0.15F;       // [m]
constexpr float kRestSkin = 0.004F;  // [m] over the muscle's top, which is at 0
constexpr float kPressed = -0.01F;   // [m], where the skin is posed

/// A rounded plate about the Y axis, whose flat top is at `top`. It is `size` from there to a corner, and as thick [m].
TriangleMesh slab(float size, float top) {
    const float y = top - size / 2;
    const SolidPart plate{SolidPart::Shape::Plate,
                          {Vec3f(size, y, 0), Vec3f(-size / 2, y, size), Vec3f(-size / 2, y, -size)},
                          Vec3f::Constant(size / 2)};
    return meshSolid(std::array{plate}, kCell, kCell / 10);
}

/// The height of a muscle's highest point once it is under the `posed` skin, at its own volume [m].
float containedTop(const TriangleMesh& rest, const TriangleMesh& posed) {
    MuscleSurface muscle;
    muscle.rest = slab(0.05F, 0);
    muscle.fibreCoordinates.assign(muscle.rest.points.size(), Vec2f(0, 1));
    const double volume = enclosedVolume(muscle.rest.points, muscle.rest.triangles);
    std::vector<Vec3f> points = muscle.rest.points;
    containMuscle({TriangleTree(rest), TriangleTree(posed), 1}, muscle, volume, points);
    CHECK(enclosedVolume(points, muscle.rest.triangles) / volume == doctest::Approx(1).epsilon(0.01));
    return boundsOf(points).max().y();
}

TEST_CASE("a muscle that stands out into a crease goes back under its own wall, though the other is nearer") {
    TriangleMesh rest = slab(kBody, kRestSkin);
    append(slab(kBody, 3 * kBody), rest);
    TriangleMesh posed = slab(kBody, kPressed);
    append(slab(kBody, kBody + 0.002F), posed);
    const float top = containedTop(rest, posed);
    CHECK(top < kPressed);
    CHECK(top > kPressed - 0.002F);
}

TEST_CASE("a pressed muscle spans a narrow pocket of the skin") {
    TriangleMesh posed = slab(kBody, kPressed);
    const auto fromMiddle = [](const Vec3f& point) { return (point - Vec3f(0, kPressed, 0)).norm(); };
    std::ranges::min_element(posed.points, {}, fromMiddle)->y() = 0.03F;
    CHECK(containedTop(slab(kBody, kRestSkin), posed) < kPressed + 0.002F);
}

}  // namespace
}  // namespace sinew::test
