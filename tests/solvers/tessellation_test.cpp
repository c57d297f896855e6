#include <rapidcheck.h>

#include <map>
#include <numeric>

#include "solvers/geometry/height_split.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

constexpr int kFacesAcross = 8;

/// Flat, of faces that are `face` large [m], with the inner points moved by up to `jitter` of that.
TriangleMesh facedSheet(const Vec2f& face, float jitter, Dice dice) {
    constexpr int kSide = kFacesAcross + 1;
    TriangleMesh mesh;
    for (int y = 0; y < kSide; ++y) {
        for (int x = 0; x < kSide; ++x) {
            const float moved = x % kFacesAcross != 0 && y % kFacesAcross != 0 ? jitter : 0;
            const Vec3f place = Eigen::Vector3i(x, y, 0).cast<float>() + moved * dice.vector().cast<float>();
            mesh.points.emplace_back(place.cwiseProduct(Vec3f(face.x(), face.y(), 0)));
            if (x == 0 || y == 0) continue;
            const std::array quad{y * kSide + x, y * kSide + x - 1, (y - 1) * kSide + x - 1, (y - 1) * kSide + x};
            const int k = jitter > 0 && dice.number() > 0 ? 1 : 0;
            mesh.triangles.push_back({quad[k], quad[k + 1], quad[k + 2]});
            mesh.triangles.push_back({quad[k], quad[k + 2], quad[(k + 3) % 4]});
        }
    }
    return mesh;
}

std::vector<int> allTriangles(const TriangleMesh& mesh) {
    std::vector<int> all(mesh.triangles.size());
    std::iota(all.begin(), all.end(), 0);
    return all;
}

double rimLength(const TriangleMesh& mesh) {
    std::map<std::pair<int, int>, int> uses;
    for (const Triangle& t : mesh.triangles)
        for (int k = 0; k < 3; ++k) ++uses[std::minmax(t[k], t[(k + 1) % 3])];
    double length = 0;
    for (const auto& [edge, used] : uses)
        if (used != 2) length += (mesh.points[edge.first] - mesh.points[edge.second]).norm();
    return length;
}

TEST_CASE("a tessellation of uneven faces has no crack and no overlap, and each place finds its own value") {
    CHECK(rc::check([](unsigned seed) {
        constexpr float kEdge = 0.006F;
        Dice dice(seed);
        const Vec2f face(0.03 + 0.025 * dice.number(), 0.03 + 0.025 * dice.number());
        const TriangleMesh coarse = facedSheet(face, 0.22F, dice);
        const Tessellation fine(coarse, allTriangles(coarse), kEdge);
        RC_ASSERT(std::abs(rimLength(fine.mesh) / rimLength(coarse) - 1) < 1e-4);
        const std::vector<float> areas = pointAreas(fine.mesh.points, fine.mesh.triangles);
        RC_ASSERT(std::abs(std::reduce(areas.begin(), areas.end()) / (kFacesAcross * face).prod() - 1) < 1e-3);
        std::vector<float> values;
        for (const Vec3f& point : fine.mesh.points) values.push_back(point.x() - point.y());
        for (int t = 0; t < count(coarse.triangles); ++t) {
            const auto& [a, b, c] = coarse.triangles[t];
            Vec3f weights = dice.vector().cwiseAbs().cast<float>();
            weights /= weights.sum();
            const Vec3f place =
                weights[0] * coarse.points[a] + weights[1] * coarse.points[b] + weights[2] * coarse.points[c];
            RC_ASSERT(std::abs(fine.valueAt(values, t, weights) - place.x() + place.y()) < kEdge / 2);
            RC_ASSERT(fine.valueAt(values, t, Vec3f::UnitY()) == coarse.points[b].x() - coarse.points[b].y());
        }
    }));
}

TEST_CASE("a long face is cut more often along it, small ones stay whole, and a triangle left out has no value") {
    const TriangleMesh coarse = facedSheet({0.07F, 0.014F}, 0, Dice(1));
    const Tessellation fine(coarse, allTriangles(coarse), 0.007F);
    CHECK(count(fine.mesh.points) == (7 * kFacesAcross + 1) * (3 * kFacesAcross + 1));
    const Tessellation whole(coarse, std::array{0, 1}, 0.1F);
    CHECK(!whole.isCut);
    CHECK(whole.valueAt(std::vector(4, 1.0F), 0, Vec3f::Constant(1)) == near(1, 1e-6));
    CHECK(whole.valueAt(std::vector(4, 1.0F), 2, Vec3f::Constant(1)) == 0);
}

TEST_CASE("by a metric that counts its bend, a tube is cut more finely around than along") {
    constexpr float kFace = 0.024F;
    constexpr float kRadius = 0.04F;
    TriangleMesh tube = facedSheet({kFace, kFace}, 0, Dice(1));
    BendMetric metric;
    for (Vec3f& point : tube.points) {
        const Vec3f normal(std::sin(point.x() / kRadius), 0, std::cos(point.x() / kRadius));
        point = kRadius * normal + point.y() * Vec3f::UnitY();
        metric.bends.emplace_back(2 * kRadius * normal);  // the way around counts sqrt(5) times
    }
    const auto pointsWith = [&](const BendMetric& own) {
        return count(Tessellation(tube, allTriangles(tube), kFace / 4, own).mesh.points);
    };
    CHECK(pointsWith({}) == (4 * kFacesAcross + 1) * (4 * kFacesAcross + 1));
    CHECK(pointsWith(metric) == (8 * kFacesAcross + 1) * (5 * kFacesAcross + 1));
}

TEST_CASE("a mesh carries a slope whole, and leaves a groove between its points to the detail") {
    constexpr float kLong = 0.07F;
    constexpr float kDepth = 0.005F;
    const TriangleMesh coarse = facedSheet({kLong, 0.014F}, 0, Dice(1));
    const Tessellation fine(coarse, allTriangles(coarse), 0.005F);
    const HeightSplit split(coarse, allTriangles(coarse), fine);
    const int middle = count(coarse.points) / 2;
    const Vec3f centre = coarse.points[middle];
    const auto detailAt = [&](const std::vector<float>& detail, float along) {
        const auto distance = [&](const Vec3f& point) { return (point - centre - along * Vec3f::UnitX()).norm(); };
        return detail[std::ranges::min_element(fine.mesh.points, {}, distance) - fine.mesh.points.begin()];
    };
    std::vector<float> slope;
    std::vector<float> groove;
    for (const Vec3f& point : fine.mesh.points) {
        slope.push_back(0.02F * point.x());
        groove.push_back(std::abs(point.x() - centre.x() - kLong / 2) < 0.007F ? -kDepth : 0);
    }
    CHECK(split.takeCarried(fine, slope)[middle] == near(0.02 * centre.x(), 1e-4));
    CHECK(std::abs(detailAt(slope, kLong / 3)) < 1e-6);
    CHECK(split.takeCarried(fine, groove)[middle] > -kDepth / 5);
    CHECK(detailAt(groove, kLong / 2) - detailAt(groove, 0) == near(-kDepth, 0.1));
}

}  // namespace
}  // namespace sinew::test
