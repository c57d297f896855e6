#include "solvers/detail/wrinkle_field.hpp"
#include "solvers/geometry/triangle_tree.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

constexpr float kSheetSide = 0.1F;
constexpr float kTestWavelength = 0.008F;

/// A square in the XY plane, whose inner points are shaken off their grid.
TriangleMesh wrinkleSheet(int cells) {
    std::mt19937 random(5);
    const auto shake = [&](int i) { return i % cells == 0 ? 0 : static_cast<float>(random() % 100) / 250 - 0.2F; };
    TriangleMesh mesh;
    for (int y = 0; y <= cells; ++y) {
        for (int x = 0; x <= cells; ++x) {
            const float across = static_cast<float>(x) + shake(x);
            mesh.points.emplace_back(Vec3f(across, static_cast<float>(y) + shake(y), 0) * kSheetSide / cells);
            const int p = y * (cells + 1) + x;
            if (x == cells || y == cells) continue;
            mesh.triangles.push_back({p, p + 1, p + cells + 2});
            mesh.triangles.push_back({p, p + cells + 2, p + cells + 1});
        }
    }
    return mesh;
}

std::vector<WrinkleSite> sitesOn(const TriangleMesh& mesh, const std::function<WrinkleSite(Vec3f)>& siteAt) {
    std::vector<WrinkleSite> sites;
    std::ranges::transform(mesh.points, std::back_inserter(sites), siteAt);
    return sites;
}

/// A sheet that is used to being squeezed along `axis`.
struct WrinkledSheet {
    WrinkledSheet(
        int cells, float degrees,
        const std::function<WrinkleSite(Vec3f)>& siteAt =
            [](const Vec3f&) { return WrinkleSite{.wavelength = kTestWavelength}; })
        : mesh(wrinkleSheet(cells)),
          axis(Eigen::AngleAxisf(degrees * static_cast<float>(kDegree), Vec3f::UnitZ()) * Vec3f::UnitX()),
          field(mesh, sitesOn(mesh, siteAt), 1, [&](int) { return squeezed(0.8F, 1); }) {}

    [[nodiscard]] std::vector<Vec3f> squeezed(float along, float across) const {
        std::vector<Vec3f> points = mesh.points;
        for (Vec3f& point : points) point = across * point + (along - across) * axis.dot(point) * axis;
        return points;
    }

    /// Every 50 microns along 64 mm of the rest shape, through its middle.
    [[nodiscard]] Eigen::ArrayXf profile(const std::vector<Vec3f>& posed, const Vec3f& direction,
                                         const WrinkleResponse& response = {}) const {
        const std::vector<FoldPair> folds = field.folds(posed, std::vector(posed.size(), 1.0F), response);
        const TriangleTree tree(mesh);
        Eigen::ArrayXf heights(1280);
        for (int i = 0; i < heights.size(); ++i) {
            const SurfaceHit hit =
                tree.nearest(Vec3f(0.05F, 0.05F, 0) + direction * 50e-6F * static_cast<float>(i - 640));
            const auto corners = wrinkleCorners(mesh.triangles[hit.triangle], mesh.points, field.waves(), folds);
            heights[i] =
                wrinkleHeight(hit.weights[0] * corners[0] + hit.weights[1] * corners[1] + hit.weights[2] * corners[2]);
        }
        return heights;
    }

    TriangleMesh mesh;
    Vec3f axis;
    WrinkleField field;
};

Eigen::Index furrowsIn(const Eigen::ArrayXf& heights) {
    return (heights.head(heights.size() - 1) >= 0 && heights.tail(heights.size() - 1) < 0).count();
}

/// The samples that are the lowest within 3 mm, and at least half as low as any.
std::vector<int> floorsIn(const Eigen::ArrayXf& heights) {
    std::vector<int> floors;
    for (int i = 60; i + 60 < heights.size(); ++i)
        if (heights[i] == heights.segment(i - 60, 121).minCoeff() && heights[i] < heights.minCoeff() / 2)
            floors.push_back(i);
    return floors;
}

/// Whether each furrow of `slight` has its floor within 0.2 mm of one of `strong`.
bool staysInPlace(const Eigen::ArrayXf& slight, const Eigen::ArrayXf& strong) {
    const std::vector<int> floors = floorsIn(slight);
    return floors.size() >= 3 && std::ranges::all_of(floors, [&](int i) {
               return strong.segment(i - 4, 9).minCoeff() == strong.segment(i - 60, 121).minCoeff();
           });
}

TEST_CASE("wrinkles lie across the compression at their wavelength, with no seam, on a coarse mesh as on a fine one") {
    for (const int cells : {8, 50}) {
        for (const float degrees : {0.0F, 33.0F, 100.0F}) {
            const WrinkledSheet sheet(cells, degrees);
            const Eigen::ArrayXf heights = sheet.profile(sheet.squeezed(0.8F, 1), sheet.axis);
            CHECK(std::abs(furrowsIn(heights) - 8) <= 1);
            const float depth = heights.maxCoeff() - heights.minCoeff();
            CHECK(depth > 0.5e-3F);
            CHECK(depth < 2 * kTestWavelength / kPi * std::sqrt(0.2));  // that of a sheet that keeps its length
            CHECK(std::abs(heights.mean()) < 0.1F * depth);
            CHECK((heights.tail(1279) - heights.head(1279)).abs().maxCoeff() < 0.04F * depth);
        }
    }
}

TEST_CASE("wrinkles start past their onset, stay in place as they deepen, and cross") {
    const WrinkledSheet sheet(20, 33);
    const Vec3f other = Vec3f::UnitZ().cross(sheet.axis);
    for (const float ratio : {1.3F, 1.0F, 0.96F}) CHECK(sheet.profile(sheet.squeezed(ratio, 1), sheet.axis).isZero(0));
    // Pulled by 40%, an incompressible sheet narrows to 1 / sqrt(1.4) with no stress across it.
    CHECK(sheet.profile(sheet.squeezed(1 / std::sqrt(1.4F), 1.4F), sheet.axis).isZero(0));
    const Eigen::ArrayXf slight = sheet.profile(sheet.squeezed(0.9F, 1), sheet.axis);
    std::vector<Vec3f> turned = sheet.squeezed(0.7F, 1.1F);
    for (Vec3f& point : turned) point = Eigen::AngleAxisf(2, Vec3f(1, 2, 2) / 3) * point + Vec3f(0.3F, 0, 0);
    const Eigen::ArrayXf strong = sheet.profile(turned, sheet.axis);
    CHECK(staysInPlace(slight, strong));
    CHECK(strong.minCoeff() < 2 * slight.minCoeff());

    const Eigen::ArrayXf crossing = sheet.profile(sheet.squeezed(1, 0.8F), other);
    CHECK(std::abs(furrowsIn(crossing) - 8) <= 1);
    CHECK((sheet.profile(sheet.squeezed(0.8F, 0.8F), other) - crossing - sheet.profile(sheet.squeezed(0.8F, 1), other))
              .abs()
              .maxCoeff() < 1e-6F);

    const Eigen::ArrayXf lasting = sheet.profile(sheet.mesh.points, sheet.axis, {.lasting = 0.3F});
    CHECK(staysInPlace(lasting, strong));
}

TEST_CASE("furrows differ in depth, are narrow while they are shallow, and have fine lines between them") {
    const WrinkledSheet sheet(20, 33);
    const Eigen::ArrayXf slight = sheet.profile(sheet.squeezed(0.92F, 1), sheet.axis);
    const Eigen::ArrayXf strong = sheet.profile(sheet.squeezed(0.75F, 1), sheet.axis);
    const Eigen::ArrayXf floors = strong(floorsIn(strong));
    CHECK(floors.minCoeff() < 1.2F * floors.maxCoeff());
    const auto width = [](const Eigen::ArrayXf& heights) { return (heights < heights.minCoeff() / 3).count(); };
    CHECK(width(slight) < 0.75 * width(strong));
    const Eigen::ArrayXf slopes = slight.tail(1279) - slight.head(1279);
    CHECK(furrowsIn(slopes) > 16);
}

TEST_CASE("a pinned fold lies on its line, and is steeper on the side that hangs over it") {
    for (const int cells : {10, 40}) {
        for (const float side : {1.0F, -1.0F}) {
            const WrinkledSheet sheet(cells, 0, [&](const Vec3f& point) {
                return WrinkleSite{.wavelength = 0.04F,
                                   .grain = Vec3f::UnitY(),
                                   .pin = 1,
                                   .fromPin = Vec3f(point.x() - 0.053F, 0, 0),
                                   .overhang = Vec3f(side, 0, 0)};
            });
            const Eigen::ArrayXf heights = sheet.profile(sheet.squeezed(0.8F, 1), sheet.axis);
            const std::vector<int> floors = floorsIn(heights);
            REQUIRE(floors.size() == 1);
            CHECK(std::abs(floors[0] - 700) < 12);
            const int step = side > 0 ? 120 : -120;
            CHECK(heights[700 + step] - heights[700] > 1.5F * (heights[700 - step] - heights[700]));
        }
    }
}

}  // namespace
}  // namespace sinew::test
