#include "engine/formats/character_reader.hpp"
#include "engine/rigging/figure/figure.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

TEST_CASE("an OBJ keeps its quads and UV seams over one welded surface") {
    const Scratch scratch;
    const Character character = readCharacter(
        scratch.write(
            "Patch.OBJ",
            "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\nvt 0 0\nvt 0.4 0\nvt 0.4 1\nvt 0 1\nvt 0.6 0\nvt 1 0\n"
            "vt 0.6 1\nf 1/1 2/2 3/3 4/4\nf 2/5 5/6 3/7\n"),
        ignoreWarning);
    CHECK(character.surface.points.size() == 5);
    CHECK(character.surface.triangles.size() == 3);
    CHECK(character.meshes[0].polygons.faceSizes == std::vector{4, 3});
    CHECK(character.meshes[0].polygons.uvs.size() == 7);
}

TEST_CASE("the example arm is weighted, and recognised as an arm") {
    const Figure arm(readCharacter(example("arm.fbx"), ignoreWarning));
    const TriangleMesh& surface = arm.character.surface;
    CHECK(arm.tetrapod.hasArm());
    CHECK(!arm.tetrapod.isComplete());
    for (int p = 0; p < count(surface.points); ++p) {
        float total = 0;
        for (const Influence& influence : arm.weights[p]) total += influence.weight;
        CHECK(total == near(1, 1e-5));
    }
}

DATA_TEST_CASE("the quirky characters keep their weights and joints") {
    const Character eight = readCharacter(data("quirks/eight_influences.glb"), ignoreWarning);
    const std::array weights{0.25, 0.2, 0.15, 0.125, 0.1, 0.075, 0.06, 0.04};
    REQUIRE(eight.weights[0].size() == 8);
    for (const Influence& influence : eight.weights[0])
        CHECK(influence.weight == near(weights.at(eight.skeleton[influence.joint].name[1] - '0'), 1e-3));

    const Character touching = readCharacter(data("quirks/coincident_weights.glb"), ignoreWarning);
    for (const Triangle& t : touching.surface.triangles)
        CHECK(std::ranges::equal(touching.weights[t[0]], touching.weights[t[2]]));

    const Character turned = readCharacter(data("quirks/prerotation.fbx"), ignoreWarning);
    REQUIRE(turned.skeleton.size() == 3);
    CHECK((turned.skeleton[2].position() - Vec3(0.2540, 1.2019, 0)).norm() < 1e-3);
}

}  // namespace
}  // namespace sinew::test
