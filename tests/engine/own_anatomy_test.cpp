#include <set>

#include "engine/output/bake/muscle_meshes.hpp"
#include "engine/rigging/anatomy/mesh_slicing.hpp"
#include "solvers/geometry/implicit_solid.hpp"
#include "tests/support/shots.hpp"

namespace sinew::test {
namespace {

TriangleMesh ellipsoid(const Vec3f& radii, const Rigid& placement = {}) {
    const SolidPart part{.shape = SolidPart::Shape::Ellipsoid, .radii = radii};
    TriangleMesh mesh = meshSolid({&part, 1}, radii.minCoeff() / 3, 1e-4F);
    for (Vec3f& point : mesh.points) point = (placement * point.cast<double>()).cast<float>();
    return mesh;
}

TEST_CASE("slicing a spindle finds its axis, its widths and its volume, however it lies") {
    for (const unsigned seed : {1, 2, 3}) {
        const Rigid placement = Dice(seed).rigid();
        const TriangleMesh mesh = ellipsoid({0.15F, 0.03F, 0.015F}, placement);
        const Fibre fibre = sliceTube(mesh, fractionsAlong(mesh), 13);
        for (const LayoutNode& node : fibre) CHECK((placement.inverse() * node.position).tail<2>().norm() < 0.003);
        CHECK((fibre.back().position - fibre.front().position).norm() == near(0.3, 0.05));
        CHECK(fibre[6].radii.x() == near(0.03, 0.1));
        CHECK(fibre[6].radii.y() == near(0.015, 0.1));
        CHECK(std::abs(fibre[6].wideAxis.dot(placement.rotation * Vec3::UnitY())) > 0.99);
        CHECK(!isFlat(mesh, fibre));
    }
}

TEST_CASE("a pancake is flat, and its fibres lie in its plane with its thickness") {
    const TriangleMesh mesh = ellipsoid({0.12F, 0.07F, 0.006F});
    CHECK(isFlat(mesh, sliceTube(mesh, fractionsAlong(mesh), 13)));
    const SlicedSheet sheet = sliceSheet(mesh, fractionsAlong(mesh));
    CHECK(sheet.fibres[2][4].radii.y() == near(0.006, 0.2));
    CHECK((sheet.fibres[0][4].position - sheet.fibres[4][4].position).norm() == near(0.14, 0.15));
    for (const Fibre& fibre : sheet.fibres)
        for (const LayoutNode& node : fibre) CHECK(std::abs(node.position.z()) < 0.002);
}

DATA_TEST_CASE("an atlas is rigged from its geometry; its names serve only to check the result") {
    RigSource source;
    source.character = data("anatomy/skin.glb");
    source.skeleton = data("anatomy/rest.bvh");
    source.bones = data("anatomy/bones.glb");
    source.muscles = data("anatomy/muscles.glb");
    const BodyPtr body = buildBody(source, Actor().settings(), [](const std::string& warning) { FAIL(warning); });
    const Figure& figure = body->figure;
    const Limb& arm = figure.tetrapod.arms[kLeft];
    const auto deformJointOf = [&](const char* name) {
        const auto bone = std::ranges::find(body->anatomy.bones, name, &Bone::name);
        REQUIRE_MESSAGE(bone != body->anatomy.bones.end(), std::string(name));
        return bone->influences[0].joint;
    };
    CHECK(deformJointOf("humerus.L") == arm.upper);
    CHECK(deformJointOf("radius.L") == figure.deformJoints.limb(LimbType::Arm, kLeft).lowerEnd);
    CHECK(deformJointOf("scapula.L") == figure.deformJoints.limb(LimbType::Arm, kLeft).sesamoid);
    CHECK(deformJointOf("clavicle.L") == arm.girdle);
    CHECK(deformJointOf("patella.R") == figure.deformJoints.limb(LimbType::Leg, kRight).sesamoid);
    CHECK(figure.deformJoints.jointOf(deformJointOf("fibula.R")) == figure.tetrapod.legs[kRight].middle);
    CHECK(deformJointOf("skull") == figure.tetrapod.head);

    REQUIRE(body->anatomy.muscles.size() == 154);
    const auto muscle = [&](const char* name) -> const Muscle& {
        return body->anatomy.muscles[muscleNamed(*body, name)];
    };
    for (const char* name :
         {"latissimus_dorsi.L", "pectoralis_major_sternal.R", "external_oblique.L", "gluteus_maximus.R"})
        CHECK(muscle(name).isSheet());
    for (const char* name : {"biceps_long_head.L", "sartorius.R", "soleus.L"}) CHECK(!muscle(name).isSheet());
    const Weights& brachialis = muscle("brachialis.L").strands[0].weights;
    CHECK(std::set{figure.deformJoints.jointOf(brachialis[0][0].joint),
                   figure.deformJoints.jointOf(brachialis[12][0].joint)} == std::set{arm.upper, arm.middle});

    const Frame rest =
        play(modelOf(body, bindPoseMotion(figure.character.skeleton), {{"solver.preroll", "0.1"}}), 1)[0];
    CHECK(farthestApart(rest.skin, figure.character.surface.points, rest.origin) < 1e-4);
    for (int m = 0; m < 154; ++m)
        CHECK(farthestApart(body->anatomy.surfacePoints(m, rest.sections), body->anatomy.surfaces[m].rest.points,
                            rest.origin) < 1e-4);

    const auto flexing = modelOf(body, bentElbow(*body, 2));
    const Frame bent = play(flexing, 1)[0];
    const int biceps = muscleNamed(*body, "biceps_long_head.L");
    const TriangleMesh& model = body->anatomy.surfaces[biceps].rest;
    const std::vector<Vec3f> flexed = muscleMeshes(*flexing, bent)[biceps];
    CHECK(farthestApart(flexed, model.points, bent.origin) > 0.02);
    CHECK(enclosedVolume(flexed, model.triangles) == near(enclosedVolume(model.points, model.triangles), 0.1));
    // The weights that were made keep the chest and the hip beside the moving arm where they were.
    const Vec3f hip = figure.jointPosition(figure.tetrapod.legs[kLeft].upper).cast<float>();
    const Frame skinned = play(modelOf(body, bentElbow(*body, 2), {{"skin.blend", "0"}}), 1)[0];
    for (int p = 0; p < count(skinned.skin); ++p)
        if ((figure.character.surface.points[p] - hip).norm() < 0.09F)
            CHECK((skinned.skin[p] + skinned.origin.cast<float>() - figure.character.surface.points[p]).norm() < 0.002);
}

}  // namespace
}  // namespace sinew::test
