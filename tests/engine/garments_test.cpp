#include <utility>
#include "engine/formats/asset_character.hpp"
#include "engine/formats/character_reader.hpp"
#include "tests/support/garment_measures.hpp"
#include "tests/support/shots.hpp"

namespace sinew::test {
namespace {

BodyPtr skirtedBody() {
    static const BodyPtr kBody =
        std::make_shared<const Body>(Figure(withSkirt(readCharacter(wholeBodyFile(), ignoreWarning))), Anatomy());
    return kBody;
}

BODY_TEST_CASE("a skirt is found to be loose, and is the model in the bind pose") {
    const BodyPtr body = skirtedBody();
    CHECK(body->figure.pieces.back().role == MeshRole::Cloth);
    const auto model = modelOf(body, bindPoseMotion(body->character().skeleton), {{"solver.preroll", "0.3"}});
    CHECK(farthestApart(play(model, 3).back().skin, body->character().surface.points,
                        body->figure.jointPosition(body->rootJoint)) < 5e-4F);
}

BODY_TEST_CASE("a skirt bound to the pelvis stays off running legs, and a note on it needs only the kept body") {
    const BodyPtr body = skirtedBody();
    const MotionPtr run = motionOf(*body, clipFile("accad_run"));
    const auto denim = modelOf(body, run, {{"cloth.fabric", "denim"}});
    const auto model = modelOf(body, run);
    const std::vector<Frame> frames = play(model, 20);
    GarmentTally simulated(*body, model->maps[kHoldMap]);
    GarmentTally bound(*body, model->maps[kHoldMap]);
    Simulator again(model);
    Simulator heavier(denim);
    Simulator off(modelOf(body, run, {{"cloth.blend", "0"}}));
    float changed = 0;
    for (const Frame& frame : frames) {
        simulated.add(frame);
        bound.add(off.redress(frame));
        const Frame other = heavier.redress(frame);
        changed = std::max(changed, farthestApart(other.skin, frame.skin));
        CHECK(again.redress(other).skin == frame.skin);
    }
    CHECK(simulated.mostBuried() < 0.005);
    CHECK(simulated.strain(0.5) < 0.025);
    CHECK(simulated.strain(0.95) < 0.05);
    CHECK(simulated.meanBuried() < bound.meanBuried() / 2);
    CHECK(changed > 0.01F);
    CHECK(!denim->simulatesAs(*model));
}

/// A clip up to the last of `stops`. From each of them, the body also stands still for `restFrames`.
struct WornShot {
    WornShot(const BodyPtr& body, const std::string& clip, const std::vector<int>& stops, int restFrames = 48)
        : model(modelOf(body, motionOf(*body, clipFile(clip)))), tally(*body, model->maps[kHoldMap]) {
        Simulator simulator(model);
        for (int number = 1; number <= stops.back(); ++number) {
            Frame frame = simulator.simulate(number);
            tally.add(frame);
            if (std::ranges::count(stops, number) == 0) continue;
            Simulator stopped = simulator;
            Frame before;
            while (++frame.number <= number + restFrames) before = std::exchange(frame, stopped.redress(frame));
            lastMove = std::max(lastMove, farthestApart(frame.skin, before.skin));
        }
    }

    std::shared_ptr<const Model> model;
    GarmentTally tally;
    float lastMove = 0;  ///< the farthest of any point, in the last frame of any rest [m]
};

BODY_TEST_CASE("a skirt keeps its edges and stays outside the body in a cartwheel, and then lies still") {
    // It takes a while to slip back down the hips.
    WornShot shot(skirtedBody(), "mass_cartwheel", {58}, 96);
    CHECK(shot.tally.mostBuried() < 0.005);
    CHECK(shot.tally.strain(0.95) < 0.05);
    CHECK(shot.lastMove < 3e-4F);
}

BodyPtr shirtedBody() {
    std::vector<RoleAssignment> roles;
    assignRole(roles, "shirt", "cloth", "role");
    return std::make_shared<const Body>(Figure(readCharacter(data("figures/dressed.fbx"), ignoreWarning), roles),
                                        Anatomy());
}

DATA_TEST_CASE("a tight shirt slides on the shoulders, stays outside a runner, and then lies still") {
    const BodyPtr body = shirtedBody();
    WornShot shot(body, "accad_run", {14});
    for (const int p : body->wardrobe->loosePoints) REQUIRE(shot.model->maps[kHoldMap][p] < 0.9F);
    CHECK(shot.tally.mostBuried() < 0.005);
    CHECK(shot.tally.strain(0.95) < 0.09);
    CHECK(shot.lastMove < 3e-4F);
}

DATA_TEST_CASE(
    "a shirt that is stretched by a crouch or a cartwheel stays outside, and lies still wherever that stops") {
    const BodyPtr body = shirtedBody();
    for (WornShot shot : {WornShot(body, "accad_crouch", {36, 72}), WornShot(body, "mass_cartwheel", {30, 44, 58})}) {
        CHECK(shot.tally.meanBuried() < 0.005);
        CHECK(shot.tally.strain(0.5) < 0.03);
        CHECK(shot.lastMove < 3e-4F);
    }
}

TEST_CASE("meshes that share a seam are one garment, and a hem that only touches another mesh is not joined to it") {
    // Two tubes of 16 sides, one over the other. The upper has `shared` of the lower's top points.
    const auto tubes = [](int shared) {
        Asset asset;
        asset.nodes.push_back({.name = "root"});
        asset.materials.push_back({.name = "plain", .colour = Vec3f::Ones()});
        const auto addTube = [&](const std::string& name, int bottom, const auto& radiusOf) {
            AssetMesh& mesh = asset.meshes.emplace_back();
            mesh.node = count(asset.nodes);
            asset.nodes.push_back({.name = name, .parent = 0});
            for (int p = 0; p < 32; ++p) {
                const double angle = p % 16 * kPi / 8;
                const int height = bottom + p / 16;
                mesh.points.emplace_back(
                    Vec3(radiusOf(p) * std::sin(angle), height, radiusOf(p) * std::cos(angle)).cast<float>());
            }
            for (int side = 0; side < 16; ++side) {
                mesh.polygons.faceSizes.push_back(4);
                mesh.faceMaterials.push_back(0);
                for (const int p : {side, (side + 1) % 16, 16 + (side + 1) % 16, 16 + side})
                    mesh.polygons.cornerPoints.push_back(p);
            }
        };
        addTube("pole", 0, [](int) { return 0.1; });
        addTube("tube0", 0, [](int) { return 0.2; });
        addTube("tube1", 1, [&](int p) { return p >= shared && p < 16 ? 0.22 : 0.2; });
        Character character = characterOf(asset, ignoreWarning);
        character.triangulate();
        return character;
    };
    CHECK(tubes(1).surface.points.size() == 96);
    std::vector<RoleAssignment> roles;
    assignRole(roles, "pole", "skin", "role");
    assignRole(roles, "tube*", "cloth", "role");
    const ClothProxy proxy(Figure(tubes(16), roles));
    CHECK(proxy.sources.size() == 48);
    CHECK(proxy.riders.size() == 48);
}

DATA_TEST_CASE("a mesh of hair keeps its edges and stays outside the body in a cartwheel, and then lies still") {
    const BodyPtr body =
        std::make_shared<const Body>(Figure(readCharacter(data("figures/sintel.glb"), ignoreWarning)), Anatomy());
    // It is pinched at frame 22, and upside down at 28.
    for (WornShot shot : {WornShot(body, "mass_cartwheel", {9, 22, 28}), WornShot(body, "mass_cartwheel", {58})}) {
        CHECK(shot.tally.mostBuried() < 0.005);
        CHECK(shot.tally.strain(0.95) < 0.05);
        CHECK(shot.lastMove < 1e-3F);
    }
}

}  // namespace
}  // namespace sinew::test
