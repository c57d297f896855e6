#include "engine/runtime/fixes.hpp"

#include "engine/output/bake/muscle_meshes.hpp"
#include "engine/rigging/editing/places.hpp"
#include "engine/runtime/sculpt.hpp"
#include "engine/scene/rig_file.hpp"
#include "engine/scene/scene_backup.hpp"
#include "engine/scene/scene_file.hpp"
#include "tests/support/shots.hpp"

namespace sinew::test {
namespace {

/// One fix, sculpted on the first frame of a pose.
struct SculptedPose {
    SculptedPose(const BodyPtr& body, const MotionPtr& motion) {
        Scene scene;
        scene.actor().set("solver.preroll", "0.2");
        scene.actor().addFix({"fix"});
        model = compile(scene, body, motion);
        frame = play(model, 1)[0];
    }

    void change(const std::function<void(Scene&, Fix&)>& edit) {
        Scene scene = model->scene;
        edit(scene, scene.actor().fixes[0]);
        model = compile(scene, model->body, model->clip, model.get());
    }
    void sculpt(const SculptBrush& brush, const std::function<void(SculptStroke&)>& act) {
        SculptStroke stroke(model, frame, 0, brush);
        act(stroke);
        change([&](Scene&, Fix& fix) { fix.moves = stroke.moves(); });
    }
    [[nodiscard]] Vec3 placeOf(int point) const {
        return model->body->character().surface.points[point].cast<double>();
    }
    [[nodiscard]] Vec3f moveOf(int point) const {
        Frame fixed = frame;
        applyFixes(*model, 1, fixed);
        return fixed.shown()[point] - frame.shown()[point];
    }

    std::shared_ptr<const Model> model;
    Frame frame;
};

int pointByElbow(const Body& body) {
    const SurfaceHit hit = body.figure.skin.nearest(
        body.figure.jointPosition(body.figure.tetrapod.arms[kLeft].middle).cast<float>() + Vec3f(0.08F, 0, 0));
    return body.figure.skin.mesh().triangles[hit.triangle][0];
}

TEST_CASE("a fix is grabbed, smoothed, inflated and erased with no new simulation, and outlasts subdivision") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    SculptedPose pose(body, bentElbow(*body, 70 * kDegree));
    const std::shared_ptr<const Model> before = pose.model;
    const int point = pointByElbow(*body);
    const Vec3 place = pose.placeOf(point);
    const Vec3f normal = pointNormals(pose.frame.skin, body->character().surface.triangles)[point];
    const auto dab = [&](SculptMode mode, bool isInverted = false) {
        pose.sculpt({mode, 0.03, 1}, [&](SculptStroke& stroke) { stroke.dab(place, isInverted); });
        return pose.moveOf(point).dot(normal);
    };
    pose.sculpt({SculptMode::Grab, 0.03}, [&](SculptStroke& stroke) { stroke.grab(place, 0.02F * normal); });
    CHECK((pose.moveOf(point) - 0.02F * normal).norm() < 1e-5F);
    CHECK(pose.model->simulatesAs(*before));

    SculptedPose finer = pose;
    finer.change([](Scene& scene, Fix&) { scene.actor().set("surface.subdivision", "1"); });
    const Frame plain = finer.frame = play(finer.model, 1)[0];
    applyFixes(*finer.model, 1, finer.frame);
    CHECK(farthestApart(finer.frame.shown(), plain.shown()) == near(0.02, 0.4));

    const float smoothed = dab(SculptMode::Smooth);
    CHECK(smoothed < 0.018F);
    CHECK(dab(SculptMode::Inflate) - smoothed == near(0.0009, 0.1));
    CHECK(dab(SculptMode::Inflate, true) == near(smoothed, 0.01));
    CHECK(dab(SculptMode::Erase) == 0);
}

TEST_CASE("a fix that is tied to a pose returns with it, through a saved rig, and one on frames stays in its shot") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    SculptedPose pose(body, bentElbow(*body, 90 * kDegree));
    const int point = pointByElbow(*body);
    const int elbow = body->figure.tetrapod.arms[kLeft].middle;
    pose.sculpt({}, [&](SculptStroke& stroke) { stroke.grab(pose.placeOf(point), {0, 0.01F, 0}); });
    pose.change([&](Scene& scene, Fix& fix) {
        fix.joint = body->character().skeleton[elbow].name;
        Eigen::Map<Vec3>(fix.turn.data()) = toRotationVector(jointTurn(*pose.model, pose.frame, elbow)) / kDegree;
        scene.actor().rig.character = example("arm.fbx");
        scene.actor().addFix({"note", Curve("1:0 5:1")});
    });
    const Scratch scratch;
    Scene first = pose.model->scene;
    OutputSet outputs;
    saveRig(first.actor(), scratch / "rig.json", outputs);
    outputs.commit();
    CHECK(parseScene(sceneText(first, scratch / "a.json"), scratch / "a.json").actor().fixes ==
          pose.model->scene.actor().fixes);

    Scene other;
    other.actor() = readRig(scratch / "rig.json");
    REQUIRE(other.actor().fixes.size() == 1);
    const auto movedAt = [&](const MotionPtr& motion) {
        pose.model = compile(other, body, motion);
        pose.frame = play(pose.model, 1)[0];
        return pose.moveOf(point).norm();
    };
    CHECK(movedAt(bentElbow(*body, 90 * kDegree)) == near(0.01, 1e-3));
    CHECK(movedAt(bentElbow(*body, 55 * kDegree)) == near(0.005, 0.6));
    CHECK(movedAt(holding(*body, {})) < 1e-6F);

    other.actor().fixes.clear();
    other.actor().unsetKey("skin.blend");
    const Actor back = parseScene(sceneText(other, scratch / "b.json"), scratch / "b.json").actor();
    CHECK(back.fixes.empty());
    CHECK(back.assignments() == other.actor().assignments());
}

TEST_CASE("a muscle reaches the shape that is tied to it as it fires, and its neighbours keep theirs") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    const std::string name = "biceps_long_head_l";
    const auto muscle = std::ranges::find(body->muscleNames, name) - body->muscleNames.begin();
    const Vec3f belly = body->anatomy.layouts.at(muscle).fibres[0][kBeamNodes / 2].position.cast<float>();
    const SurfaceHit over = body->figure.skin.nearest(belly);
    SculptedPose pose(body, holding(*body, {}));
    pose.sculpt({SculptMode::Grab, 0.05},
                [&](SculptStroke& stroke) { stroke.grab(over.position.cast<double>(), 0.015F * over.normal); });
    const auto risesAt = [&](const char* activation) {
        pose.change([&](Scene& scene, Fix& fix) {
            fix.muscle = name;
            scene.actor().set("muscles." + name + ".activation", activation);
        });
        Frame frame = play(pose.model, 1)[0];
        Model plain = *pose.model;
        plain.fixes.clear();
        const auto before = muscleMeshes(plain, frame);
        applyFixes(*pose.model, 1, frame);
        const auto after = muscleMeshes(*pose.model, frame);
        const auto triceps = std::ranges::find(body->muscleNames, "triceps_long_head_l") - body->muscleNames.begin();
        CHECK(farthestApart(before.at(triceps), after.at(triceps)) < 1e-5);
        return farthestApart(before[muscle], after[muscle]);
    };
    CHECK(risesAt("1") == near(0.015, 0.25));
    CHECK(risesAt("0.5") == near(0.0075, 0.25));
    CHECK(risesAt("0") == 0);
}

BODY_TEST_CASE("a mirrored grab pulls the other side the mirrored way") {
    const BodyPtr body = wholeBody();
    SculptedPose pose(body, holding(*body, {}));
    const int left = pointByElbow(*body);
    const std::vector<Vec3f>& points = body->character().surface.points;
    const int right =
        TriangleTree::ofPoints(points).nearest(mirroredPoint(body->figure, pose.placeOf(left)).cast<float>()).triangle;
    pose.sculpt({.mirrors = true}, [&](SculptStroke& stroke) { stroke.grab(pose.placeOf(left), {0.01F, 0.02F, 0}); });
    CHECK((pose.moveOf(right) - Vec3f(-0.01F, 0.02F, 0)).norm() < 1e-3F);
}

}  // namespace
}  // namespace sinew::test
