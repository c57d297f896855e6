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
    CHECK(simulated.meanBuried() < bound.meanBuried() / 2);
    CHECK(changed > 0.01F);
    CHECK(!denim->simulatesAs(*model));
}

}  // namespace
}  // namespace sinew::test
