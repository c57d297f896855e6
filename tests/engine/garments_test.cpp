#include <utility>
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

/// A clip up to frame `last`, whose body then stands still for two seconds.
struct WornShot {
    WornShot(const BodyPtr& body, const std::string& clip, int last)
        : model(modelOf(body, motionOf(*body, clipFile(clip)))), tally(*body, model->maps[kHoldMap]) {
        Simulator simulator(model);
        Frame frame;
        for (int number = 1; number <= last; ++number) tally.add(frame = simulator.simulate(number));
        for (int number = last + 1; number <= last + 48; ++number) {
            frame.number = number;
            const Frame before = std::exchange(frame, simulator.redress(frame));
            lastMove = farthestApart(frame.skin, before.skin);
        }
    }

    std::shared_ptr<const Model> model;
    GarmentTally tally;
    float lastMove = 0;  ///< [m]
};

DATA_TEST_CASE("a tight shirt slides on the shoulders, stays outside a runner, and then lies still") {
    std::vector<RoleAssignment> roles;
    assignRole(roles, "shirt", "cloth", "role");
    const BodyPtr body = std::make_shared<const Body>(
        Figure(readCharacter(data("figures/dressed.fbx"), ignoreWarning), roles), Anatomy());
    WornShot shot(body, "accad_run", 14);
    for (const int p : body->wardrobe->loosePoints) REQUIRE(shot.model->maps[kHoldMap][p] < 0.9F);
    CHECK(shot.tally.meanBuried() < 0.005);
    CHECK(shot.tally.strain(0.95) < 0.1);
    CHECK(shot.lastMove < 1e-3F);
}

DATA_TEST_CASE("a mesh of hair keeps its edges and stays outside the body in a cartwheel, and then lies still") {
    const BodyPtr body =
        std::make_shared<const Body>(Figure(readCharacter(data("figures/sintel.glb"), ignoreWarning)), Anatomy());
    WornShot shot(body, "mass_cartwheel", 28);
    CHECK(shot.tally.meanBuried() < 0.005);
    CHECK(shot.tally.strain(0.95) < 0.05);
    CHECK(shot.lastMove < 1e-3F);
}

}  // namespace
}  // namespace sinew::test
