#include "solvers/skin/fascia.hpp"

#include "solvers/skin/anatomy_distance.hpp"
#include "solvers/skin/belly_crown.hpp"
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

/// How far each section of a muscle that lies along X, on a bed that faces +Z, rises at `firmness` [m].
std::vector<float> crownOf(int fibres, const std::vector<double>& thicknesses, const std::vector<float>& belly,
                           float firmness, float size = 1) {
    RestMuscle muscle{.strands = std::vector<Strand>(fibres), .belly = {}, .radii = {}, .seat = {0, 1}};
    for (int f = 0; f < fibres; ++f) {
        for (int i = 0; i < count(belly); ++i) {
            muscle.strands[f].rest.push_back({size * Vec3(0.03 * i, 0.02 * f, 0), Quat::Identity()});
            muscle.radii.emplace_back(size * Vec2(0.03, thicknesses[i]));
            muscle.belly.push_back(belly[i]);
        }
    }
    std::vector<TubeSection> sections(muscle.belly.size());
    BellyCrown(muscle, size).raise(firmness, sections);
    std::vector<float> rises;
    for (const TubeSection& section : sections) {
        REQUIRE(section.centre.head<2>().isZero(0));
        rises.push_back(section.centre.z());
    }
    return rises;
}

TEST_CASE("a firm belly stands highest where it is thickest, and leaves its tendons and a slack one where they lie") {
    const std::vector thicknesses{0.002, 0.012, 0.003, 0.012, 0.02, 0.01, 0.002};
    const std::vector<float> belly{0, 1, 0, 1, 1, 1, 0};
    const std::vector<float> firm = crownOf(1, thicknesses, belly, 1);
    CHECK(std::ranges::max_element(firm) - firm.begin() == 4);
    CHECK((firm.front() == 0 && firm.back() == 0));
    CHECK(firm[2] == near(firm[1], 1e-5));  // a tendon that crosses it goes along
    CHECK(std::ranges::max(crownOf(1, thicknesses, belly, 0)) == 0);
    CHECK(crownOf(1, thicknesses, belly, 1, 3)[4] == near(3 * firm[4], 1e-5));
}

TEST_CASE("a firm sheet is a dome that stays on its attachments, and a film does not rise") {
    const std::vector<float> belly(5, 1);
    const std::vector<float> dome = crownOf(3, std::vector(5, 0.012), belly, 1);
    CHECK(std::ranges::max_element(dome) - dome.begin() == 7);
    CHECK(dome[2] < dome[7] / 2);
    for (const int attached : {0, 4, 5, 9, 10, 14}) CHECK(dome[attached] < 1e-5);
    CHECK(std::ranges::max(crownOf(3, std::vector(5, 0.001), belly, 1)) == 0);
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
