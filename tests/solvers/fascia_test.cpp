#include "solvers/skin/fascia.hpp"

#include "solvers/skin/anatomy_distance.hpp"
#include "solvers/skin/bone_tent.hpp"
#include "solvers/skin/cord_tent.hpp"
#include "tests/support/box_mesh.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

/// 0.3 m square, in the plane z = 0, facing +Z.
TriangleMesh flatSkin(int side) {
    TriangleMesh mesh;
    for (int y = 0; y <= side; ++y) {
        for (int x = 0; x <= side; ++x) {
            const int p = count(mesh.points);
            mesh.points.emplace_back(0.3F / static_cast<float>(side) * Vec3f(x, y, 0) - Vec3f(0.15F, 0.15F, 0));
            if (x == side || y == side) continue;
            mesh.triangles.push_back({p, p + 1, p + side + 2});
            mesh.triangles.push_back({p, p + side + 2, p + side + 1});
        }
    }
    return mesh;
}

TEST_CASE("skin over two round muscles finds their distance, and the cleft between them") {
    constexpr float kRadius = 0.02F;
    constexpr float kAxisDepth = 0.025F;
    const TriangleMesh skin = flatSkin(30);
    std::vector<TubeSection> sections;
    for (const float x : {-kRadius, kRadius})
        for (const float y : {-0.2F, 0.0F, 0.2F})
            sections.push_back({{x, y, -kAxisDepth}, Vec3f::UnitY(), Vec3f::UnitX(), {kRadius, kRadius}});
    const std::array<TubeRange, 2> tubes{{{0, 0, 3}, {1, 3, 3}}};
    const AnatomyShapes shapes{sections, tubes, {}, {}};
    AnatomyDistances distances;
    AnatomyProbe(skin.points, pointNormals(skin.points, skin.triangles), shapes, 0.04F, 0.02F)
        .measure(skin.points, shapes, distances);
    for (int p = 0; p < count(skin.points); ++p) {
        const float aside = std::abs(skin.points[p].x());
        REQUIRE(distances.toMuscle[p] ==
                near(std::min(std::hypot(aside - kRadius, kAxisDepth) - kRadius, 0.04F), 1e-3));
        REQUIRE((aside < 1e-4 ? distances.clefts[p] > 0.9 : distances.clefts[p] < 0.2));
    }
}

TEST_CASE("fascia lies flat on a plane, sinks into a wide groove, bridges a narrow one, and hides a deep one") {
    const TriangleMesh skin = flatSkin(60);
    const Fascia fascia(skin, 1);
    const auto sinking = [&](float width, float cover) {
        std::vector<float> depths;
        for (const Vec3f& point : skin.points)
            depths.push_back(fascia.floorDepth(cover + (std::abs(point.x()) < width / 2 ? 0.008F : 0)));
        return -fascia.relief(depths, std::vector(depths.size(), 0.0F))[depths.size() / 2];
    };
    CHECK(std::abs(sinking(0, 0.003F)) < 1e-6);
    CHECK(sinking(0.024F, 0.003F) > 0.002);
    CHECK(sinking(0.004F, 0.003F) < sinking(0.024F, 0.003F) / 2);
    CHECK(sinking(0.024F, 0.035F) < sinking(0.024F, 0.003F) / 5);
}

TEST_CASE("fascia shows faint ridges in proportion, and lowers bold ones") {
    const TriangleMesh skin = flatSkin(60);
    const Fascia fascia(skin, 1);
    const auto sinking = [&](float amplitude) {
        constexpr float kWavelength = 0.1F;
        std::vector<float> depths;
        for (const Vec3f& point : skin.points)
            depths.push_back(amplitude * std::cos(2 * std::numbers::pi_v<float> * point.x() / kWavelength));
        return -fascia.relief(depths, std::vector(depths.size(), 0.0F))[depths.size() / 2];
    };
    CHECK(sinking(0.0008F) / sinking(0.0004F) == near(2, 0.1));
    CHECK(sinking(0.02F) / sinking(0.01F) < 1.3);
}

TEST_CASE("a hide spans a narrow pit, sinks to the floor of a wide one, and never enters what lies under it") {
    const TriangleMesh skin = flatSkin(60);
    const Fascia fascia(skin, 1);
    const auto sinking = [&](float radius) {
        std::vector<float> depths;
        for (const Vec3f& point : skin.points) depths.push_back(point.norm() < radius ? 0.02F : 0);
        std::vector<float> hide = depths;
        fascia.bridge(hide);
        CHECK(std::ranges::equal(hide, depths, std::less_equal()));
        return hide[hide.size() / 2];
    };
    CHECK(sinking(0.006F) < 0.004);
    CHECK(sinking(0.055F) > 0.019);
}

TEST_CASE("two muscles of one compartment have no cleft and a shallower groove, though another is listed between") {
    const TriangleMesh skin = flatSkin(30);
    std::vector<TubeSection> sections;
    for (const float x : {-0.04F, 0.04F, 0.0F})
        for (const float y : {-0.2F, 0.0F, 0.2F})
            sections.push_back({{x, y, -0.025F}, Vec3f::UnitY(), Vec3f::UnitX(), {0.02F, 0.02F}});
    const std::array<TubeRange, 3> tubes{{{0, 0, 3}, {1, 3, 3}, {2, 6, 3}}};
    const std::array compartments{0, 1, 0};
    const AnatomyShapes shapes{sections, tubes, {}, {}, {}, compartments};
    AnatomyDistances distances;
    AnatomyProbe(skin.points, pointNormals(skin.points, skin.triangles), shapes, 0.04F, 0.02F)
        .measure(skin.points, shapes, distances);
    const int middle = count(skin.points) / 2;
    const int within = middle - 2;
    const int between = middle + 2;
    CHECK(distances.clefts[within] < 0.1);
    CHECK(distances.clefts[between] > 0.9);
    CHECK(distances.toMuscle[between] == near(std::hypot(0.02, 0.025) - 0.02, 1e-3));
    CHECK(distances.toMuscle[within] < distances.toMuscle[between] - 0.002);
    CHECK(distances.toMuscle[middle] == near(0.005, 1e-3));
    CHECK(distances.sections[middle] == 7);
}

TEST_CASE("skin steps up at the rim of a flat bone, adds no volume there, and is level far from it") {
    const TriangleMesh skin = flatSkin(60);
    const TriangleMesh plate = boxMesh({Vec3f(-0.06F, -0.09F, -0.02F), Vec3f(0.06F, 0.09F, -0.015F)});
    const BoneTent tent(plate.points, {0.01F, 0.01F, 0.05F}, skin.points, pointNormals(skin.points, skin.triangles));
    const auto height = [&](float x, float z = 0) { return tent.heightAt({x, 0.01F, z}); };
    CHECK(height(0.05F) - height(0.07F) > 0.005);
    for (const float off : {0.0F, 0.007F, 0.025F}) CHECK(std::abs(height(0.06F - off) + height(0.06F + off)) < 1e-6);
    for (const float flat : {height(0.01F), height(0.11F), height(0.05F, 0.04F)}) CHECK(std::abs(flat) < 1e-6);
    for (int p = 0; p < count(skin.points); ++p)
        REQUIRE((tent.heightAt(skin.points[p]) == 0 || std::ranges::binary_search(tent.points(), p)));
}

TEST_CASE("a ridge follows a cord that slides, and fades where that dives or lies deep") {
    const TriangleMesh skin = flatSkin(60);
    const auto cordAt = [](float x, float depth) {
        std::vector<TubeSection> sections;
        for (const float y : {-0.1F, -0.05F, 0.05F, 0.1F})
            sections.push_back({{x, y, -depth}, Vec3f::UnitY(), Vec3f::UnitX(), {0.003F, 0.003F}});
        return sections;
    };
    const std::vector<Vec3f> normals = pointNormals(skin.points, skin.triangles);
    const CordTent tent({0, {0, 1, 1, 0}}, cordAt(0, 0.006F), skin.points, normals, 1);
    const auto crest = [&](float x, float depth, float fromY = -1) {
        std::vector<float> heights(skin.points.size());
        tent.lift(skin.points, normals, std::vector(normals.size(), Quatf::Identity()), cordAt(x, depth), heights);
        std::pair highest(0.0F, 0.0F);  // its height, and its x
        for (int p = 0; p < count(heights); ++p)
            if (skin.points[p].y() >= fromY) highest = std::max(highest, {heights[p], skin.points[p].x()});
        return highest;
    };
    CHECK(crest(0, 0.006F).first > 0.002);
    CHECK(crest(0.01F, 0.006F).first == near(crest(0, 0.006F).first, 1e-3));
    CHECK(crest(0.01F, 0.006F).second == near(0.01, 1e-3));
    CHECK(crest(0, 0.035F).first == 0);
    CHECK(crest(0, 0.006F, 0.1F).first == 0);

    // Smoothing may sink the skin below a cord, which must not lose its ridge for that.
    const std::vector<TubeSection> proud = cordAt(0, -0.003F);
    std::vector<float> heights(skin.points.size());
    CordTent({0, {0, 1, 1, 0}}, proud, skin.points, normals, 1)
        .lift(skin.points, normals, std::vector(normals.size(), Quatf::Identity()), proud, heights);
    CHECK(std::ranges::max(heights) == near(crest(0, 0.006F).first, 1e-3));
}

}  // namespace
}  // namespace sinew::test
