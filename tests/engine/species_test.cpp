#include "engine/content/species.hpp"

#include "engine/content/fingers.hpp"
#include "engine/rigging/anatomy/edited_anatomy.hpp"
#include "engine/rigging/anatomy/fit_check.hpp"
#include "engine/rigging/anatomy/muscle_packing.hpp"
#include "engine/rigging/anatomy/segment_joints.hpp"
#include "engine/rigging/anatomy/template_anatomy.hpp"
#include "tests/support/shots.hpp"

namespace sinew::test {
namespace {

TEST_CASE("a species' files may name any segments, and a wrong name is reported with its file") {
    const std::string plan = R"({
      "size": {"from": "a", "to": "a"}, "trunk": {"crown": "a", "cuts": []},
      "limbs": [
        {"name": "back", "pair": "hind", "landmarks": ["a", "a", "a", "a"], "regions": ["s", "s", "hoof"],
         "foot": {"ball": "a", "length_share": 1}, "sesamoid_bone": {"bend_share": 0.5},
         "root_twist_removed": 0, "twist_limit_degrees": 90},
        {"name": "front", "pair": "fore", "landmarks": ["a", "a", "a", "a"], "regions": ["s", "s", "paw"],
         "foot": {"ball": "a", "length_share": 1}, "sesamoid_bone": {"bend_share": 0.5},
         "root_twist_removed": 0, "twist_limit_degrees": 10}],
      "segments": {"cannon": {"region": "hoof", "limb": "back", "binds": "end", "held": true}}})";
    const std::string muscles =
        R"({"joints": {"a": [0, 500, 0]}, "skin": {"s": [[0, 0, 1, 1]]}, "slender": [], "flat": []})";
    const auto withBoneOn = [&](const std::string& segment) {
        return parseSpecies(
            "goat", plan, muscles,
            R"({"bones": [{"name": "b", "paired": true, "cell": 3, "blend": 3, "parts": [], "segment": ")" + segment +
                "\"}]}");
    };
    const Species goat = withBoneOn("cannon");
    const Segment& cannon = goat.segments.at(goat.bones.at(0).segment);
    CHECK(cannon.limb == kHindLimbs);
    CHECK(cannon.limbRegion == 2);
    CHECK(cannon.isHeld);
    CHECK(goat.limbs[kHindLimbs].twistLimit == near(kPi / 2, 1e-12));
    CHECK(errorOf([&] { (void)withBoneOn("femur"); }) == "goat/bones.json: there is no segment named \"femur\".");
}

BODY_TEST_CASE("a human takes the whole anatomy, and its head, hands and feet are held") {
    const Figure& figure = wholeBody()->figure;
    CHECK(wholeBody()->anatomy.fitNotes.empty());
    constexpr int kInHand = 5;
    CHECK(wholeBody()->muscleNames.size() == 2 * (figure.species->muscles.size() + kInHand));
    const std::vector<bool> isHeld = heldJoints(figure);
    CHECK(isHeld[figure.tetrapod.head]);
    CHECK(!isHeld[figure.tetrapod.chest]);
    for (const Limb& limb : {figure.tetrapod.arms[kRight], figure.tetrapod.legs[kLeft]}) {
        CHECK(isHeld[limb.end]);
        CHECK(!isHeld[limb.middle]);
    }
}

BODY_TEST_CASE("the balls of the thumb and the little finger lie on the side of the palm that a fist closes on") {
    const BodyPtr body = wholeBody();
    const Figure& figure = body->figure;
    const MotionPtr motion =
        motionFromClip(readBvh(clipFile("boxing"), ignoreWarning), figure, {.hands = HandPose::Fist}, ignoreWarning);
    const Frame fist = Simulator(modelOf(body, motion)).simulate(1);
    for (const Side side : kSides) {
        const int wrist = figure.tetrapod.arms[side].end;
        const auto fingers = findFingers(figure.character.skeleton, wrist).others;
        const Vec3 root = figure.jointPosition(wrist);
        const Vec3 normal = (figure.jointPosition(fingers.front()[0]) - root)
                                .cross(figure.jointPosition(fingers.back()[0]) - root)
                                .normalized();
        const int bent = fingers[1][1];
        const Vec3 curled = fist.joints[wrist].inverse() * (fist.joints[bent] * figure.jointPosition(bent));
        const Vec3 palmar = normal * std::copysign(1.0, normal.dot(curled - figure.jointPosition(bent)));
        for (const std::string name : {"thenar", "hypothenar"}) {
            const Muscle& muscle = body->anatomy.muscles[muscleNamed(*body, name + sideSuffix(side))];
            CHECK(palmar.dot(muscle.strands[0].rest[kBeamNodes / 2].position - root) > 0.002);
        }
    }
}

DATA_TEST_CASE("clothes that pass inside each other cost a figure none of its muscles, nor its sacrum") {
    for (const std::string name : {"figures/avatar_in_pieces.glb", "figures/rocketbox.fbx", "figures/sintel.glb"}) {
        INFO(name);
        const BodyPtr body = bodyOf(data(name));
        CHECK(body->anatomy.leftOutMuscles.empty());
        CHECK(std::ranges::count(body->anatomy.bones, "sacrum", &Bone::name) == 1);
    }
}

DATA_TEST_CASE("a rig that hangs its arms from its neck keeps its collarbones on its chest") {
    const BodyPtr body = bodyOf(data("figures/rocketbox.fbx"));
    const Figure& figure = body->figure;
    const Tetrapod& rig = figure.tetrapod;
    CHECK(figure.character.skeleton[rig.chest].name == "Bip01 Spine2");
    REQUIRE(rig.neck == std::vector{figure.character.skeleton[rig.arms[kLeft].girdle].parent});
    const Frame frame = Simulator(modelOf(body, motionOf(*body, clipFile("boxing")))).simulate(1);
    CHECK(frame.joints[rig.neck[0]].rotation.angularDistance(frame.joints[rig.chest].rotation) > 5 * kDegree);
    for (const Limb& arm : rig.arms) {
        const Vec3 root = figure.jointPosition(arm.girdle);
        CHECK((frame.joints[arm.girdle] * root - frame.joints[rig.chest] * root).norm() < 0.001);
    }
}

DATA_TEST_CASE("the jaw reaches the chin, however thick or thin the neck is and wherever it stands") {
    for (const std::string name : {"figures/fighter.fbx", "figures/heavy.fbx", "figures/sintel.glb"}) {
        INFO(name);
        const BodyPtr body = bodyOf(data(name));
        const std::vector<Vec3f>& jaw = std::ranges::find(body->anatomy.bones, "jaw", &Bone::name)->mesh.points;
        const Vec3f chin = std::ranges::max(jaw, {}, [](const Vec3f& point) { return point.z() - point.y(); });
        const std::optional<SurfaceHit> skin = body->figure.skin.cast(chin, Vec3f::UnitZ());
        CHECK((skin && skin->distance < 0.015));
    }
}

DATA_TEST_CASE("a skull is narrower than it is long, under hair that is modelled as the head or under none") {
    for (const std::string name : {"figures/rocketbox.fbx", "figures/fighter.fbx"}) {
        INFO(name);
        const BodyPtr body = bodyOf(data(name));
        const Vec3f size = boundsOf(std::ranges::find(body->anatomy.bones, "skull", &Bone::name)->mesh.points).sizes();
        CHECK(size.x() / size.z() > 0.65);
        CHECK(size.x() / size.z() < 0.85);
    }
}

DATA_TEST_CASE("each toe's bones bend with the toes and stay on the foot's, wherever the rig has that joint") {
    for (const char* name : {"figures/fighter.fbx", "figures/heavy.fbx"}) {
        INFO(name);
        const BodyPtr body = bodyOf(data(name));
        const Frame frame = Simulator(modelOf(body, motionOf(*body, clipFile("accad_crouch")))).simulate(60);
        const std::vector<Bone>& bones = body->anatomy.bones;
        const auto toes = std::ranges::find(bones, "toe_bones_l", &Bone::name) - bones.begin();
        const auto foot = std::ranges::find(bones, "foot_bones_l", &Bone::name) - bones.begin();
        const Rigid onFoot = frame.bones.at(foot).inverse() * frame.bones.at(toes);
        CHECK(onFoot.rotation.angularDistance(Quat::Identity()) > 30 * kDegree);
        const TriangleTree tree(bones[foot].mesh);
        const Box3f bounds = boundsOf(bones[toes].mesh.points);
        std::array<float, 3> gaps{INFINITY, INFINITY, INFINITY};  // from the big toe's side to the little one's
        for (const Vec3f& point : bones[toes].mesh.points) {
            float& gap = gaps.at(static_cast<int>(2.99F * (point.x() - bounds.min().x()) / bounds.sizes().x()));
            gap = std::min(gap, tree.nearest((onFoot * point.cast<double>()).cast<float>()).distance);
        }
        CHECK(std::ranges::max(gaps) < 0.003);
    }
}

DATA_TEST_CASE("the neck's long cord stays nearly straight as the head turns, on a lean neck and on a thick one") {
    for (const char* name : {"figures/fighter.fbx", "figures/heavy.fbx"}) {
        INFO(name);
        const BodyPtr body = bodyOf(data(name));
        const Frame frame = Simulator(modelOf(body, motionOf(*body, clipFile("boxing")))).simulate(25);
        for (const char* side : {"sternocleidomastoid_l", "sternocleidomastoid_r"}) {
            const Muscle& cord = body->anatomy.muscles[muscleNamed(*body, side)];
            const auto sections = std::span(frame.sections).subspan(cord.firstSection, cord.rows());
            const Vec3f chord = sections.back().centre - sections[0].centre;
            const Vec3f middle = sections[sections.size() / 2].centre - sections[0].centre;
            CHECK(middle.cross(chord).norm() / chord.squaredNorm() < 0.15);
        }
    }
}

BODY_TEST_CASE("packing closes the gap between two bellies, and leaves the fat over them no thinner") {
    const BodyPtr body = wholeBody();
    const Figure& figure = body->figure;
    std::vector<MuscleLayout> layouts;
    for (const char* name : {"gastrocnemius_medial_l", "gastrocnemius_lateral_l"}) {
        MuscleLayout& layout = layouts.emplace_back(body->anatomy.layouts[muscleNamed(*body, name)]);
        layout.profile.clear();
        for (LayoutNode& node : layout.fibres[0]) node.radii *= 0.6;
    }
    const auto measure = [&] {
        Anatomy calf;
        for (const MuscleLayout& layout : layouts) calf.add(figure, layout);
        const TriangleTree lateral(calf.surfaces[1].rest);
        const int along = 2 * kBeamNodes - 1;
        Vec2f least = Vec2f::Ones();  // the gap and the fat at the middle of the belly
        for (int p = 8; p < count(calf.surfaces[0].rest.points); p += along) {
            const Vec3f& point = calf.surfaces[0].rest.points[p];
            least = least.cwiseMin(Vec2f(lateral.nearest(point).distance, -figure.skin.nearest(point).distance));
        }
        return least;
    };
    const Vec2f before = measure();
    packMuscles(figure, 0.003, {}, layouts);
    const Vec2f after = measure();
    CHECK(std::abs(after[0]) < before[0] / 2);
    CHECK(after[1] > before[1] - 0.0005F);
}

DATA_TEST_CASE("a packed muscle's surface holds the volume of the beam that is simulated") {
    for (const char* name : {"body/body.glb", "figures/heavy.fbx"}) {
        const BodyPtr body = bodyOf(data(name));
        int packed = 0;
        for (int m = 0; m < count(body->anatomy.muscles); ++m) {
            const Muscle& muscle = body->anatomy.muscles[m];
            if (muscle.profile.empty()) continue;
            INFO(name, " ", muscle.name);
            const TriangleMesh& mesh = body->anatomy.surfaces[m].rest;
            CHECK(std::abs(enclosedVolume(mesh.points, mesh.triangles) / muscle.restVolume() - 1) < 0.03);
            ++packed;
        }
        CHECK(packed > 60);
    }
}

TEST_CASE("the check of a fit tells a muscle that is outside, over a gap or crushed from a sound one") {
    const Body& arm = *bodyOf(example("arm.fbx"));
    const MuscleLayout& sound = arm.anatomy.layouts[muscleNamed(arm, "biceps_long_head_l")];
    const auto faultAfter = [&](const std::function<void(int, LayoutNode&)>& change) {
        MuscleLayout changed = sound;
        for (int i = 0; i < kBeamNodes; ++i) change(i, changed.fibres[0][i]);
        return checkFit(arm.figure, sound, changed);
    };
    CHECK(checkFit(arm.figure, sound, sound) == FitFault::None);
    CHECK(faultAfter([](int, LayoutNode& node) { node.position.z() += 0.3; }) == FitFault::LeavesBody);
    CHECK(faultAfter([](int i, LayoutNode& node) { node.position.z() += i == 6 ? 0.3 : 0; }) == FitFault::BridgesAir);
    CHECK(faultAfter([](int, LayoutNode& node) { node.radii *= 0.3; }) == FitFault::Crushed);
}

BODY_TEST_CASE("a peg leg has no room for a calf, which is left out and named, and a scene may still set it") {
    Character character = wholeBody()->character();
    const Limb& leg = wholeBody()->figure.tetrapod.legs[kLeft];
    const Vec3f knee = character.skeleton[leg.middle].position().cast<float>();
    const Vec3f ankle = character.skeleton[leg.end].position().cast<float>();
    for (Vec3f& point : character.surface.points) {
        const Vec3f axis = mix(knee, ankle, segmentFraction(point, knee, ankle));
        if (point.x() > 0 && point.y() < knee.y()) point = mix(axis, point, 0.03F);
    }
    Figure figure(std::move(character));
    Anatomy anatomy;
    addTemplateAnatomy(figure, {.muscles = true, .bones = true, .margin = Actor().settings().fat}, anatomy);
    const std::string calf = "gastrocnemius_medial_l";
    INFO(joined(anatomy.fitNotes, " "));
    REQUIRE(std::ranges::count(anatomy.leftOutMuscles, calf) == 1);
    CHECK(std::ranges::none_of(anatomy.leftOutMuscles, [](const std::string& name) { return name.ends_with("_r"); }));
    CHECK(std::ranges::any_of(anatomy.fitNotes, [&](const std::string& note) {
        return note.find("left out") != std::string::npos && note.find(calf) != std::string::npos;
    }));

    anatomy = editedAnatomy(figure, std::move(anatomy), std::vector<MuscleEdit>{{calf}});
    const BodyPtr body = std::make_shared<const Body>(figure, std::move(anatomy));
    CHECK(std::ranges::count(body->muscleNames, calf) == 0);
    const auto model = modelOf(body, harshPose(*body), {{"muscles." + calf + ".bulge", "2"}});
    CHECK(farthestApart(play(model, 2).back().skin, body->character().surface.points) < 3);
}

}  // namespace
}  // namespace sinew::test
