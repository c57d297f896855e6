#include "engine/animation/motion_reader.hpp"
#include "engine/content/quadruped.hpp"
#include "engine/core/text.hpp"
#include "engine/formats/character_reader.hpp"
#include "engine/output/bake/muscle_meshes.hpp"
#include "engine/rigging/anatomy/plain_anatomy.hpp"
#include "engine/rigging/anatomy/saved_species.hpp"
#include "tests/support/animal_measures.hpp"
#include "tests/support/shots.hpp"
#include "tests/support/show_through.hpp"

namespace sinew::test {
namespace {

const std::array<std::string, 4> kAnimals{"animals/dog.glb", "animals/horse.glb", "animals/bull.glb",
                                          "real/characters/Fox.glb"};

/// A nameless animal, 1 m high at the back and facing +Z before `turn`, with the joints that each leg should be read
/// as.
struct MadeUpAnimal {
    Skeleton skeleton;
    std::array<Limb, 4> limbs;
    int head;

    MadeUpAnimal(Dice& dice, int legJoints, const Quat& turn) {
        const auto add = [&](int parent, const Vec3& place) {
            skeleton.push_back({fmt::format("joint{}", skeleton.size()), parent, {Quat::Identity(), turn * place}});
            return count(skeleton) - 1;
        };
        const double length = 1 + 0.2 * dice.number();
        const int hips = add(-1, {0, 1, 0});
        const int chest = add(add(hips, {0, 1, length / 2}), {0, 0.98, length});
        head = add(add(chest, {0, 1.1, length + 0.15}), {0, 1.25, length + 0.35});
        for (const double x : {-0.08, 0.08}) add(head, {x, 1.35, length + 0.35});
        add(add(add(hips, {0, 0.98, -0.15}), {0, 0.8, -0.35}), {0, 0.6, -0.45});
        for (int pair = 0; pair < 2; ++pair) {
            // Heights and leads of a girdle, the four stations, a pastern and a hoof's tip.
            std::vector<Vec2> line = pair == 0
                                         ? std::vector<Vec2>{{1, 0.03},     {0.86, 0},     {0.6, 0.1}, {0.32, -0.08},
                                                             {0.11, -0.06}, {0.04, -0.04}, {0, 0}}
                                         : std::vector<Vec2>{{1, -0.05},   {0.78, 0.1},  {0.56, 0}, {0.26, 0.01},
                                                             {0.11, 0.01}, {0.04, 0.03}, {0, 0.07}};
            for (Vec2& joint : line) joint += 0.015 * Vec2(joint.x() > 0.2 ? dice.number() : 0, dice.number());
            for (const Side side : kSides) {
                std::vector<int> joints(line.size(), -1);
                for (int i = legJoints > 4 ? 0 : 1, above = pair == 0 ? hips : chest, left = legJoints; left > 0;
                     ++i, --left)
                    above = joints[i] =
                        add(above, {side == kLeft ? 0.12 : -0.12, line[i].x(), pair * length + line[i].y()});
                limbs[2 * pair + side] = {joints[0], joints[1], joints[2], joints[3], joints[4]};
            }
        }
    }
};

TEST_CASE("a quadruped is read from its structure, with three to seven joints a leg and any facing") {
    Dice dice(18);
    for (int trial = 0; trial < 25; ++trial) {
        INFO(trial);
        const MadeUpAnimal animal(dice, 3 + trial % 5, fromRotationVector(kPi * dice.number() * Vec3::UnitY()));
        const Tetrapod rig = identifyTetrapod(animal.skeleton);
        REQUIRE(rig.isOnAllFours);
        CHECK(rig.head == animal.head);
        CHECK(rig.tail.size() == 3);
        for (int l = 0; l < 4; ++l)
            for (const Station station : {kUpper, kMiddle, kEnd, kDigit})
                CHECK(rig.limbs()[l].jointAt(station) == animal.limbs[l].jointAt(station));
    }
}

TEST_CASE("six legs, or two, are no quadruped") {
    Dice dice(1);
    const MadeUpAnimal animal(dice, 4, Quat::Identity());
    Skeleton insect = animal.skeleton;
    for (int j = animal.limbs[2].upper; j < count(animal.skeleton); ++j) {
        Joint& joint = insect.emplace_back(animal.skeleton[j]);
        joint.parent = joint.parent < animal.limbs[2].upper ? 1 : count(insect) - 2;
        joint.bind.translation.z() /= 2;
    }
    CHECK_FALSE(identifyQuadruped(insect).isComplete());
    CHECK_FALSE(
        identifyQuadruped({animal.skeleton.begin(), animal.skeleton.begin() + animal.limbs[2].upper}).isComplete());
}

TEST_CASE("animals take the whole anatomy, keep it under the hide, plant their feet, and fire their extensors on them" *
          doctest::test_suite("whole_body") * doctest::skip(!hasData())) {
    for (const std::string& name : kAnimals) {
        INFO(name);
        const BodyPtr body = bodyOf(data(name));
        const bool isHoofed = name == kAnimals[1] || name == kAnimals[2];
        CHECK(body->anatomy.leftOutMuscles.empty());
        CHECK(body->muscleNames.size() == (isHoofed ? 98 : 100));
        CHECK((std::ranges::count(body->anatomy.bones, "fibula_l", &Bone::name) == 0) == isHoofed);
        const auto model =
            modelOf(body, motionOf(*body, data("animals/labrador_walk.bvh")), {{"solver.preroll", "0.4"}});
        const Gait gait = measureGait(*model, 60);
        CHECK(gait.lowest > -0.03);
        CHECK(gait.medianSlip < 0.05);
        CHECK(gait.extensors[0][0] > 1.4 * gait.extensors[0][1]);
        CHECK(gait.extensors[1][0] > 0.1);
        // At a dog's tempo, a horse's triceps works as hard to stop its swinging leg.
        const Path ownPace = isHoofed ? name.substr(0, name.size() - 4) + "_walk.glb" : "animals/labrador_trot.bvh";
        const Gait own = measureGait(*modelOf(body, readMotion(data(ownPace), ignoreWarning)(*body, Scene())), 30);
        for (const Vec2& extensors : own.extensors) CHECK(extensors[0] > 1.5 * extensors[1]);
        DepthTally outside;
        // A jump folds the legs until a coarse skin passes through itself.
        const auto jumping = modelOf(body, motionOf(*body, data("animals/labrador_jump.bvh")));
        for (const Frame& frame : play(jumping, 20))
            if (frame.number % 3 == 2) measureShowThrough(*jumping, frame, muscleMeshes(*jumping, frame), outside);
        CHECK(outside.worst < 0.001 * body->figure.size);
    }
}

TEST_CASE("a dewlap holds no anatomy and swings farther than a hump" * doctest::test_suite("whole_body") *
          doctest::skip(!hasData())) {
    const BodyPtr bull = bodyOf(data(kAnimals[2]));
    const std::vector<Vec3f>& rest = bull->character().surface.points;
    const auto skinFromShoulders = [&](const Vec3f& way) {
        const Vec3f between = bull->figure.landmarks[kLeft].at("shoulder").cast<float>().cwiseProduct(Vec3f(0, 1, 1));
        const Vec3f hit = bull->figure.skin.cast(between, way.normalized()).value().position;
        return std::ranges::min_element(rest, {}, [&](const Vec3f& point) { return (point - hit).norm(); }) -
               rest.begin();
    };
    const auto dewlap = skinFromShoulders({0, -1, 0.4F});
    const auto hump = skinFromShoulders({0, 1, -0.3F});
    for (const auto& surface : bull->anatomy.surfaces)
        CHECK(TriangleTree(surface.rest).nearest(rest[dewlap]).distance > 0.06);

    const MotionPtr gallop = readMotion(data(kAnimals[2]), ignoreWarning)(*bull, Scene());
    const std::vector<Frame> loose = play(modelOf(bull, gallop), 24);
    const std::vector<Frame> firm = play(modelOf(bull, gallop, {{"skin.jiggle", "0"}}), 24);
    const auto swingOf = [&](std::ptrdiff_t point) {
        Box3f range;
        for (int f = 0; f < count(loose); ++f) range.extend(Vec3f(loose[f].skin[point] - firm[f].skin[point]));
        return range.diagonal().norm();
    };
    CHECK(swingOf(dewlap) > 0.1);
    CHECK(swingOf(hump) < swingOf(dewlap) / 2);
}

TEST_CASE("a shoulder stands out of a smooth barrel, and its blade travels under the hide" *
          doctest::test_suite("whole_body") * doctest::skip(!hasData())) {
    const BodyPtr bull = bodyOf(data(kAnimals[2]));
    const MotionPtr gallop = readMotion(data(kAnimals[2]), ignoreWarning)(*bull, Scene());
    const std::vector<Frame> shown = play(modelOf(bull, gallop), 21);
    const std::vector<Frame> flat = play(modelOf(bull, gallop, {{"skin.definition", "0"}}), 21);
    const Landmarks& marks = bull->figure.landmarks[kLeft];
    const Vec3 middle = (marks.at("shoulder") + marks.at("scapula_top")) / 2;
    const Vec3 flank = mix(marks.at("elbow"), marks.at("hip"), 0.5);
    const auto blade = std::ranges::find(bull->anatomy.bones, "scapula_l", &Bone::name) - bull->anatomy.bones.begin();
    const std::vector<Vec3f>& rest = bull->character().surface.points;
    const auto nearestTo = [](std::span<const Vec3f> points, const Vec3& place) {
        return std::ranges::min_element(points, {},
                                        [&](const Vec3f& point) { return (point.cast<double>() - place).norm(); }) -
               points.begin();
    };
    const auto overBlade = nearestTo(rest, middle);
    const auto onBarrel = nearestTo(rest, flank);
    Box3f slides;
    for (int f = 0; f < count(shown); ++f) {
        const std::vector<Vec3f> normals = pointNormals(flat[f].skin, bull->character().surface.triangles);
        const auto heightAt = [&](std::ptrdiff_t p) { return normals[p].dot(shown[f].skin[p] - flat[f].skin[p]); };
        const Rigid& bone = shown[f].bones[blade];
        CHECK(heightAt(nearestTo(flat[f].skin, bone * middle)) > heightAt(onBarrel) + 0.008);
        slides.extend((bone.inverse() * flat[f].skin[overBlade].cast<double>()).cast<float>());
    }
    CHECK(slides.diagonal().norm() > 0.05);
}

DATA_TEST_CASE("a capture whose neck is turned over leaves the head the right way up") {
    const Figure bull(readCharacter(data("animals/bull.glb"), ignoreWarning));
    const MotionPtr gallop =
        motionFromClip(readBvh(data("animals/labrador_gallop.bvh"), ignoreWarning), bull, {}, ignoreWarning);
    for (int i = 0; i < 40; ++i) {
        const double time = gallop->duration() * i / 40;
        const Pose pose = toPose(bull.character.skeleton, gallop->sample(gallop->takeAt(time), time));
        CHECK(pose[bull.tetrapod.head].rotation.angularDistance(pose[bull.tetrapod.chest].rotation) < 80 * kDegree);
    }
}

DATA_TEST_CASE("a shoulder blade swings with the foreleg, though the rig has none") {
    const Figure fox(readCharacter(data(kAnimals[3]), ignoreWarning));
    const DeformJoints::LimbJoints& leg = fox.deformJoints.limb(LimbType::Arm, kLeft);
    REQUIRE(leg.joints.girdle == -1);
    LocalPose local(fox.character.skeleton.size());
    local[leg.joints.upper].rotation = fromRotationVector(-40 * kDegree * Vec3::UnitX());
    const Rigid blade = fox.deformJoints.derive(toPose(fox.character.skeleton, local))[leg.sesamoid];
    const double turn = -twistAngle(blade.rotation, Vec3::UnitX());
    CHECK(turn > 8 * kDegree);
    CHECK(turn < 25 * kDegree);
    CHECK((blade * leg.root).z() > leg.root.z());
}

TEST_CASE("a plain anatomy opposes its muscles across a joint, and an edited one fits a body of another size") {
    Scene scene;
    RigSource& rig = scene.actor().rig;
    rig.character = example("arm.fbx");
    rig.setSpecies("Plain");
    const BodyPtr plain = buildBody(rig, scene.actor().settings(), ignoreWarning);
    const std::string elbow = safeName(plain->character().skeleton[plain->figure.tetrapod.arms[kLeft].middle].name);
    const auto bellyOf = [](const Anatomy& anatomy, const std::string& name) -> Vec3 {
        const auto layout = std::ranges::find(anatomy.layouts, name, &MuscleLayout::name);
        REQUIRE(layout != anatomy.layouts.end());
        return layout->fibres[0][kBeamNodes / 2].position;
    };
    const DeformJoints::LimbJoints& arm = plain->figure.deformJoints.limb(LimbType::Arm, kLeft);
    const auto aside = [&](const char* name) {
        return across(bellyOf(plain->anatomy, elbow + name) - arm.root, (arm.bend - arm.root).normalized());
    };
    CHECK(angleBetween(aside("_flexor"), aside("_extensor")) > 150 * kDegree);

    rig.muscleEdits = {{.name = elbow + "_left", .removed = true}, {.name = "extra", .copyOf = elbow + "_flexor"}};
    const Vec3 move = -0.3 * aside("_flexor");
    Vec3::Map(rig.muscleEdits[1].moves[2].data()) = plain->character().space.toFile(move);
    const BodyPtr edited = buildBody(rig, scene.actor().settings(), ignoreWarning);
    const Scratch scratch;
    const SavedSpecies saved =
        readSavedSpecies(scratch.write("own.json", speciesTextOf(*edited, rig, scene.actor().settings())));
    Character giant = plain->character();
    giant.changeSpace(3, Mat3::Identity());
    const Figure figure(giant);
    Anatomy base;
    addPlainAnatomy(figure, {true, false, 0.009}, base);
    const Anatomy fitted = withSavedSpecies(figure, base, saved, 0.009);
    CHECK(std::ranges::count(fitted.muscles, elbow + "_left", &Muscle::name) == 0);
    CHECK((bellyOf(fitted, "extra") - 3 * bellyOf(edited->anatomy, "extra")).norm() < 0.3 * move.norm());

    Anatomy remodelled;  // as by a later release, in which each slender muscle is flat
    for (const MuscleLayout& slender : base.layouts) {
        MuscleLayout flat{slender.name, std::vector<Fibre>(3)};
        for (int f = 0; f < 3; ++f) {
            for (int row = 0; row < kSheetRows; ++row) {
                LayoutNode node = slender.fibres[0][row * (kBeamNodes - 1) / (kSheetRows - 1)];
                node.position += 0.7 * (f - 1) * node.radii.x() * node.wideAxis.normalized();
                node.radii.x() = node.radii.y();
                flat.fibres[f].push_back(node);
            }
        }
        remodelled.add(figure, flat);
    }
    const Anatomy refitted = withSavedSpecies(figure, remodelled, saved, 0.009);
    CHECK((bellyOf(refitted, "extra") - bellyOf(fitted, "extra")).norm() < move.norm());
    CHECK_MENTIONS(
        errorOf([&] { (void)readSavedSpecies(scratch.write("bad.json", R"({"sinew_species": 1, "base": "fish"})")); }),
        "bad.json:1");
}

}  // namespace
}  // namespace sinew::test
