#include "engine/animation/motion_reader.hpp"
#include "engine/animation/retarget/performer.hpp"
#include "engine/rigging/editing/brush.hpp"
#include "engine/rigging/editing/muscle_edits.hpp"
#include "engine/rigging/flesh/underlay.hpp"
#include "engine/rigging/tissue.hpp"
#include "engine/scene/joint_roles.hpp"
#include "engine/scene/scene_file.hpp"
#include "tests/support/shots.hpp"

namespace sinew::test {
namespace {

TEST_CASE("muscles are moved, copied, drawn and removed, and a saved scene keeps all that") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    const int biceps = muscleNamed(*body, "biceps_long_head_l");
    const Limb& arm = body->figure.tetrapod.arms[kLeft];
    Scene scene;
    scene.actor().rig.character = example("arm.fbx");
    scene.actor().set("muscles.biceps_long_head_l.boost", "1:0.5");
    scene.actor().set("muscles.biceps_long_head_l.activation", "0.5");
    const std::string copy = duplicateMuscle(*body, biceps, scene);
    moveHandle(*body, biceps, 2, {0, 0, 0.01}, scene);
    const Vec3 elbow = body->figure.jointPosition(arm.middle);
    const std::string drawn = addMuscle(*body, {arm.upper, elbow + Vec3(-0.15, 0, 0.02)},
                                        {arm.middle, elbow + Vec3(0.08, 0, 0.02)}, true, scene);
    scene.actor().set("muscles.brachialis_l.jiggle", "2");
    removeMuscle("brachialis_l", scene);

    const Scratch scratch;
    const auto model = compile(parseScene(sceneText(scene, scratch / "a.json"), scratch / "a.json"), ignoreWarning);
    const Body& edited = *model->body;
    CHECK(edited.muscleNames.size() == body->muscleNames.size() + 1);
    CHECK(std::ranges::count(edited.muscleNames, "brachialis_l") == 0);
    const auto shiftOf = [&](const std::string& name, int node) {
        return Vec3(edited.anatomy.layouts[muscleNamed(edited, name)].fibres[0][node].position -
                    body->anatomy.layouts[biceps].fibres[0][node].position);
    };
    CHECK((shiftOf("biceps_long_head_l", kBeamNodes / 2) - Vec3(0, 0, 0.01)).norm() < 1e-9);
    CHECK(shiftOf("biceps_long_head_l", 0).norm() < 1e-9);
    CHECK(shiftOf(copy, kBeamNodes / 2).norm() < 1e-9);
    CHECK((edited.anatomy.layouts[muscleNamed(edited, drawn)].fibres[0][0].position - elbow - Vec3(-0.15, 0, 0.02))
              .norm() < 1e-6);
    CHECK(play(model, 1)[0].activations[muscleNamed(edited, copy)] == 0.75F);

    // Editing a body that is built already gives what building it with the edits does, and undoing gives it back.
    Scene bare;
    bare.actor().rig = model->scene.actor().rig;
    bare.actor().rig.muscleEdits.clear();
    const BodyPtr unedited = compile(bare, ignoreWarning)->body;
    const auto undone = compile(bare, ignoreWarning, model.get());
    CHECK(undone->body->muscleNames == unedited->muscleNames);
    CHECK(undone->body->underlay->fat == unedited->underlay->fat);
    const auto redone = compile(model->scene, ignoreWarning, undone.get());
    CHECK(redone->body->flesh == edited.flesh);
    CHECK(play(redone, 3).back().skin == play(model, 3).back().skin);

    scene.actor().rig.muscleEdits.push_back({"bicep_long_head_l"});
    CHECK_THROWS_WITH((void)compile(scene, ignoreWarning), doctest::Contains("Did you mean"));
}

TEST_CASE(
    "a reshaped muscle keeps the surface, its wrinkles and every synergy, and gives the frames of a fresh build") {
    Scene scene;
    scene.actor().rig.character = example("arm.fbx");
    scene.actor().motion = example("range_of_motion.bvh");
    scene.actor().set("surface.subdivision", "1");
    const auto before = compile(scene, ignoreWarning);
    moveHandle(*before->body, muscleNamed(*before->body, "biceps_long_head_l"), 2, {0, 0.01, 0.01}, scene);
    const auto after = compile(scene, ignoreWarning, before.get());
    CHECK(after->surface == before->surface);
    CHECK(after->wrinkles == before->wrinkles);
    CHECK(std::ranges::equal(after->body->anatomy.layouts, before->body->anatomy.layouts, {}, &MuscleLayout::synergy,
                             &MuscleLayout::synergy));
    const Frame edited = play(after, 2).back();
    const auto rebuilt = compile(scene, ignoreWarning);
    const Frame fresh = play(rebuilt, 2).back();
    CHECK(rebuilt->body->underlay->uneditedFat == before->body->underlay->fat);
    CHECK(edited.refined == fresh.refined);
    CHECK(edited.skin == fresh.skin);
    CHECK(edited.detail == fresh.detail);
    CHECK(edited.skin != play(before, 2).back().skin);
}

BODY_TEST_CASE("a stroke paints its core fully and its mirror image, once, and smoothing softens its edge") {
    const Figure& figure = wholeBody()->figure;
    const std::vector<Vec3f>& points = figure.character.surface.points;
    const Vec3 place = figure.skin.nearest(figure.jointPosition(figure.tetrapod.legs[kLeft].middle).cast<float>())
                           .position.cast<double>();
    Stroke stroke(figure, {.radius = 0.06, .strength = 0.5, .value = 0}, std::vector(points.size(), 1.0F));
    stroke.reach(place);
    stroke.reach(place);
    const std::vector<float> painted = stroke.values();
    for (int p = 0; p < count(points); ++p) {
        const double distance = (Vec3(std::abs(points[p].x()), points[p].y(), points[p].z()) - place).norm();
        if (distance < 0.029) REQUIRE(painted[p] == 0.5F);
        if (distance > 0.061) REQUIRE(painted[p] == 1.0F);
    }
    CHECK(std::ranges::min(painted) == 0.5F);
    Stroke smoothing(figure, {.smooths = true}, painted);
    smoothing.flood();
    CHECK(std::ranges::min(smoothing.values()) > 0.51F);
    CHECK(std::ranges::count(smoothing.values(), 1.0F) < std::ranges::count(painted, 1.0F));
}

BODY_TEST_CASE("a joint map overrules the guess, and one that makes no limb is refused") {
    const Body& body = *wholeBody();
    const Path path = clipFile("boxing");
    const Skeleton skeleton = openingSkeleton(readBvh(path, ignoreWarning));
    Tetrapod guess = identifyHumanoid(skeleton);
    JointMap same;
    JointMap swapped;
    for (const auto& [role, joint] : jointRoles(guess)) {
        same[role] = skeleton[*joint].name;
        const bool isOfArm = isWithin(skeleton, *joint, guess.chest) && role.find('_') != std::string::npos;
        if (isOfArm) swapped[(role.starts_with("left") ? "right" : "left") + role.substr(role.find('_'))] = same[role];
    }
    const auto forearmWith = [&](const JointMap& map, Side side) {
        Scene scene;
        scene.actor().motion = path;
        scene.actor().jointMap = map;
        const auto motion = readMotion(path, ignoreWarning)(body, scene);
        const auto joints = jointPositions(body.character().skeleton,
                                           toPose(body.character().skeleton, motion->sample(motion->takeAt(1), 1)));
        const Limb& arm = body.figure.tetrapod.arms[side];
        return Vec3((joints[arm.end] - joints[arm.middle]).normalized());
    };
    CHECK((forearmWith(same, kLeft) - forearmWith({}, kLeft)).norm() < 1e-9);
    CHECK((forearmWith(swapped, kLeft) - forearmWith({}, kLeft)).norm() > 0.2);
    // A swapped arm may then be moved out of the trunk, so its place is checked before that.
    CHECK(analysePerformer(readBvh(path, ignoreWarning), UpAxis::Automatic, swapped).humanoid.arms[kLeft].middle ==
          guess.arms[kRight].middle);
    CHECK((forearmWith({}, kLeft) - forearmWith({}, kRight)).norm() > 0.2);
    CHECK_THROWS_WITH(forearmWith({{"left_elbow", same["left_knee"]}}, kLeft), doctest::Contains("does not lie below"));
}

TEST_CASE("a dab of the brush reads no map's file again, and gives the maps of a fresh compile") {
    const Scratch scratch;
    const BodyPtr body = bodyOf(example("arm.fbx"));
    const MotionPtr motion = bentElbow(*body, 0);
    const auto writeTexture = [&] { return scratch.write("grey.pgm", "P5 1 1 255 @"); };
    Scene scene;
    scene.actor().maps[kFatMap].emplace_back().texture = scene.actor().maps[kSlidingMap].emplace_back().texture =
        writeTexture();
    auto model = compile(scene, body, motion);
    const auto checkEdit = [&] {
        model = compile(scene, body, motion, model.get());
        writeTexture();
        const auto fresh = compile(scene, body, motion);
        CHECK(model->maps == fresh->maps);
        CHECK(model->tissue->fat == fresh->tissue->fat);
    };
    std::vector<float> values = model->maps[kFatMap];
    for (int dab = 0; dab < 2; ++dab) {
        std::filesystem::remove(scratch / "grey.pgm");
        values[values.size() / 2 + dab] = 2;
        scene.actor().maps[kFatMap].resize(2);
        scene.actor().maps[kFatMap][1] = sampledLayer(*body, values);
        checkEdit();
        CHECK(model->maps[kFatMap] == values);
    }
    scene.actor().maps[kFatMap][1].samples.resize(1);  // the texture shows again, away from this sample
    checkEdit();
    scene.actor().maps[kSlidingMap].clear();
    checkEdit();
}

}  // namespace
}  // namespace sinew::test
