#include <rapidcheck.h>

#include <set>
#include "solvers/geometry/decimation.hpp"
#include "solvers/geometry/implicit_solid.hpp"
#include "solvers/geometry/triangle_tree.hpp"
#include "solvers/geometry/tube_contact.hpp"
#include "tests/support/box_mesh.hpp"
#include "tests/support/quartered_mesh.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

/// Three sections along X, from 0 to 2.
std::vector<TubeSection> straightTube(const Vec2f& radii, float height = 0) {
    std::vector<TubeSection> tube(3);
    for (int i = 0; i < 3; ++i)
        tube[i] = {Vec3f(static_cast<float>(i), height, 0), Vec3f::UnitX(), Vec3f::UnitY(), radii};
    return tube;
}

TEST_CASE("a round tube's field is the distance to a capsule") {
    CHECK(rc::check([](unsigned seed) {
        const Vec3f point = (Vec3(1, 0, 0) + 2 * Dice(seed).vector()).cast<float>();
        const Vec3f offset = point - Vec3f(std::clamp(point.x(), 0.0F, 2.0F), 0, 0);
        const TubeDistance hit = tubeDistance(straightTube({0.5F, 0.5F}), Vec3fs::all(point));
        RC_ASSERT(std::abs(hit.distance[0] - (offset.norm() - 0.5F)) < 1e-5F);
        RC_ASSERT((hit.normal[0] - offset.normalized()).norm() < 1e-4F);
    }));
}

TEST_CASE("an elliptical tube has the volume pi a b L, and exact distances on its axes") {
    const std::vector<TubeSection> tube = straightTube({0.4F, 0.1F});
    CHECK(tubeVolume(tube) == near(kPi * 0.08, 1e-6));
    CHECK(tubeDistance(tube, {1, 0.7F, 0}).distance[0] == near(0.3, 1e-5));
    CHECK(tubeDistance(tube, {1, 0, -0.06F}).distance[0] == near(-0.04, 1e-5));
}

TEST_CASE("a meshed ball has a ball's volume, and its tree finds what a search of every triangle finds") {
    const SolidPart ball{.shape = SolidPart::Shape::Ellipsoid, .radii = Vec3f::Ones()};
    const TriangleTree tree(meshSolid({&ball, 1}, 0.1F, 0.01F));
    const TriangleMesh& mesh = tree.mesh();
    CHECK(enclosedVolume(mesh.points, mesh.triangles) == near(4 * kPi / 3, 0.02));
    CHECK(rc::check([&](unsigned seed) {
        const Vec3f point = (1.2 * Dice(seed).vector()).cast<float>();
        float least = 10;
        for (const Triangle& t : mesh.triangles) {
            const Mat3f corners = (Mat3f() << mesh.points[t[0]], mesh.points[t[1]], mesh.points[t[2]]).finished();
            const Vec3f weights = nearestInTriangle(point, corners.col(0), corners.col(1), corners.col(2));
            least = std::min(least, (corners * weights - point).norm());
        }
        RC_ASSERT(std::abs(std::abs(tree.nearest(point).distance) - least) < 1e-5F);
        RC_ASSERT(std::abs(tree.nearest(point).distance - (point.norm() - 1)) < 0.02F);
        RC_ASSERT(least < 0.02F || tree.encloses(point) == (point.norm() < 1));
    }));
}

TEST_CASE("a box with no lid encloses what lies in it, even near the opening, and not what lies over it") {
    TriangleMesh box = boxMesh({Vec3f(-1, -1, -1), Vec3f(1, 1, 1)});
    std::erase_if(box.triangles, [&](const Triangle& corners) {
        return std::ranges::all_of(corners, [&](int p) { return box.points[p].z() < 0; });
    });
    const TriangleTree tree(box);
    CHECK(tree.encloses({0, 0, -0.8F}));
    CHECK(!tree.encloses({0, 0, -1.2F}));
}

TEST_CASE("a surface covers what lies in it, however coarse it is, and what lies behind it if it is open") {
    const TriangleMesh wedge{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0.05F}},
                             {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
    const TriangleTree closed(wedge);
    const TriangleTree open({wedge.points, {wedge.triangles[0]}});
    CHECK(rc::check([&](unsigned seed) {
        const Vec3f point = Dice(seed).vector().cast<float>().cwiseProduct(Vec3f(1.2F, 1.2F, 0.06F));
        const float depth = std::min(point.minCoeff(), 1 - point.dot(Vec3f(1, 1, 20)));
        RC_PRE(std::abs(depth) > 1e-4F && std::abs(point.z()) > 1e-4F);
        RC_ASSERT(closed.covers(point, closed.nearest(point)) == (depth > 0));
        RC_ASSERT(closed.encloses(point) == (depth > 0));
        RC_ASSERT(open.covers(point, open.nearest(point)) == (point.z() > 0));
    }));
}

TEST_CASE("a mesh is decimated to the same triangles after its faces are cut") {
    constexpr int kSide = 14;
    Dice dice(16);
    for (int trial = 0; trial < 10; ++trial) {
        TriangleMesh mesh;
        for (int p = 0; p < kSide * kSide; ++p) {
            const Vec3 place = Eigen::Vector3i(p % kSide, p / kSide, 0).cast<double>();
            mesh.points.emplace_back((place + 0.3 * Vec3(dice.number(), dice.number(), dice.number())).cast<float>());
            if (p % kSide == 0 || p < kSide) continue;
            mesh.triangles.push_back({p, p - 1, p - kSide - 1});
            mesh.triangles.push_back({p, p - kSide - 1, p - kSide});
        }
        const auto trianglesOf = [](const TriangleMesh& own) {
            const Decimated even = decimate(own, std::vector(own.points.size(), 1.5F), 4);
            std::set<std::set<int>> triangles;
            for (const auto& [a, b, c] : even.mesh.triangles)
                triangles.insert({even.sources[a], even.sources[b], even.sources[c]});
            return triangles;
        };
        CHECK(trianglesOf(mesh).size() < mesh.triangles.size() / 2);
        CHECK(trianglesOf(mesh).size() > 20);
        CHECK((trianglesOf(QuarteredMesh(mesh).mesh) == trianglesOf(mesh)));
    }
}

}  // namespace
}  // namespace sinew::test
