#include "engine/animation/retarget/retarget.hpp"

#include "engine/content/loose_bones.hpp"
#include "tests/engine/retarget/clips.hpp"

namespace sinew::test {
namespace {

/// The character's own skeleton, with every joint turned and the root moved.
BvhClip clipOfOwnSkeleton(const Character& character) {
    Dice dice(5);
    BvhClip clip;
    for (const Joint& joint : character.skeleton) {
        const Vec3 from = joint.parent < 0 ? Vec3::Zero() : character.skeleton[joint.parent].position();
        std::vector<BvhChannel> channels{{true, 2}, {true, 0}, {true, 1}};
        if (joint.parent < 0) channels.insert(channels.begin(), {{false, 0}, {false, 1}, {false, 2}});
        clip.joints.push_back({joint.name,
                               joint.parent,
                               character.space.toFile(joint.position() - from),
                               channels,
                               clip.columnCount,
                               {}});
        clip.columnCount += count(channels);
    }
    clip.frameCount = 1;
    clip.frameTime = 0.04;
    for (int i = 0; i < clip.columnCount; ++i) clip.values.push_back(40 * dice.number());
    return clip;
}

TEST_CASE("a clip of the character's own skeleton plays exactly as written") {
    const Body& body = *bodyOf(hasData() ? data("body/body.fbx") : example("arm.fbx"));
    const BvhClip clip = clipOfOwnSkeleton(body.character());
    const auto motion = motionFromClip(clip, body.figure, {}, ignoreWarning);
    const std::vector<Vec3> joints = jointPositions(body.character().skeleton, poseAt(body.figure, *motion, 0));
    const std::vector<Rigid> written = clip.pose(0);
    for (int j = 0; j < count(joints); ++j)
        CHECK((joints[j] - body.character().space.fromFile(written[j].translation)).norm() < 1e-6);
}

BODY_TEST_CASE("small differences in offsets leave a clip the character's own, and other proportions do not") {
    const Figure& figure = figureOf(wholeBodyFile());
    const Tetrapod& humanoid = figure.tetrapod;
    const auto mannerWith = [&](const std::function<void(std::vector<BvhJoint>&)>& change) {
        const Skeleton& skeleton = figure.character.skeleton;
        BvhClip clip = clipOf(
            skeleton, 1, [&](int) { return LocalPose(skeleton.size()); }, "");
        change(clip.joints);
        return motionFromClip(clip, figure, {}, ignoreWarning)->manner;
    };
    Dice dice(3);
    for (int j = 0; j < count(figure.character.skeleton); ++j)
        CHECK(mannerWith([&](auto& joints) { joints[j].offset += 0.02 * dice.vector().normalized(); }) == "as written");
    CHECK(mannerWith([&](auto& joints) {
              for (BvhJoint& joint : joints) joint.offset += 0.003 * dice.vector();
          }) == "as written");
    CHECK(mannerWith([&](auto& joints) {
              for (const Limb& leg : humanoid.legs) joints[leg.middle].offset *= 1.15;
          }) == "retargeted");
}

TEST_CASE("Rigify's loose deform bones get the parents that they have in the body, in any order") {
    std::vector<std::tuple<std::string, std::string, Vec3>> bones{{"spine", "", {0, 1, 0}},
                                                                  {"spine.001", "spine", {0, 1.15, 0}},
                                                                  {"spine.003", "spine.001", {0, 1.35, 0}},
                                                                  {"spine.004", "spine.003", {0, 1.55, 0}},
                                                                  {"spine.006", "spine.004", {0, 1.66, 0}},
                                                                  {"jaw", "spine.006", {0, 1.59, 0.05}}};
    for (const auto& [side, x] : {std::pair{std::string(".L"), 1.0}, {".R", -1.0}}) {
        bones.insert(bones.end(), {{"shoulder" + side, "spine.003", {0.02 * x, 1.5, 0}},
                                   {"breast" + side, "spine.003", {0.1 * x, 1.38, 0}},
                                   {"upper_arm" + side, "shoulder" + side, {0.2 * x, 1.48, 0}},
                                   {"upper_arm" + side + ".001", "upper_arm" + side, {0.35 * x, 1.48, 0}},
                                   {"forearm" + side, "upper_arm" + side + ".001", {0.5 * x, 1.48, 0}},
                                   {"hand" + side, "forearm" + side, {0.75 * x, 1.48, 0}},
                                   {"thigh" + side, "spine", {0.1 * x, 0.98, 0}},
                                   {"shin" + side, "thigh" + side, {0.1 * x, 0.52, 0}},
                                   {"foot" + side, "shin" + side, {0.1 * x, 0.08, 0}}});
    }
    for (unsigned seed = 0; seed < 10; ++seed) {
        std::shuffle(bones.begin(), bones.end(), std::mt19937(seed));
        Skeleton loose{{"root", -1, {}}};
        for (const auto& [name, parent, place] : bones) loose.push_back({"DEF-" + name, 0, {.translation = place}});
        const ConnectedSkeleton connected = connectLooseBones(loose).value_or(ConnectedSkeleton());
        const Skeleton& skeleton = connected.skeleton;
        REQUIRE(skeleton.size() == loose.size());
        for (int j = 1; j < count(skeleton); ++j) {
            const std::string& parent = std::get<1>(bones[connected.sources[j] - 1]);
            CHECK(skeleton[j].parent < j);
            CHECK(skeleton[skeleton[j].parent].name == (parent.empty() ? "root" : "DEF-" + parent));
        }
        CHECK(standingHumanoid(skeleton).isComplete());
        CHECK(!connectLooseBones(skeleton));
    }
}

BODY_TEST_CASE("on every clip and both bodies, limbs point where the performer's do and the figure meets the floor") {
    for (const std::string& name : variants({"body/body.glb", "body/body.fbx"})) {
        const Body& body = *bodyOf(wholeBodyFile(name));
        const Character& character = body.character();
        for (const std::string& clipName : variants(kClips)) {
            INFO(name, " ", clipName);
            const BvhClip clip = readBvh(clipFile(clipName), ignoreWarning);
            const Performer performer = analysePerformer(clip, UpAxis::Automatic);
            const Retarget retarget(performer, character.skeleton, body.figure.tetrapod);
            const auto motion = motionFromClip(clip, body.figure, {}, ignoreWarning);
            double worstAngle = 0;
            double lowest = 1;
            for (int frame = 1; frame < clip.frameCount; frame += clip.frameCount / 20) {
                const Pose pose = poseAt(body.figure, *motion, motion->duration() * frame / (clip.frameCount - 1));
                const std::vector<Vec3> ours = jointPositions(character.skeleton, retarget.pose(clip.pose(frame)));
                const std::vector<Rigid> theirs = clip.pose(frame);
                for (const auto limbs : {&Tetrapod::arms, &Tetrapod::legs}) {
                    for (const Side side : kSides) {
                        const Limb& own = (body.figure.tetrapod.*limbs)[side];
                        const Limb& other = (performer.humanoid.*limbs)[side];
                        for (const auto end : {&Limb::upper, &Limb::end})
                            worstAngle = std::max(worstAngle,
                                                  angleBetween(ours[own.*end] - ours[own.middle],
                                                               performer.toYUp * (theirs[other.*end].translation -
                                                                                  theirs[other.middle].translation)));
                    }
                }
                for (int p = 0; p < character.weights.size(); ++p)
                    lowest = std::min(
                        lowest,
                        skinLinearly(pose, character.weights[p], character.surface.points[p].cast<double>()).y());
            }
            CHECK(worstAngle < 1 * kDegree);
            CHECK(std::abs(lowest) < 0.02);
        }
    }
}

DATA_TEST_CASE("a foot that the capture turns onto its back keeps its sole away from the knee") {
    const Body& body = *wholeBody();
    const MotionPtr motion = motionOf(body, data("motion/cmu_dance.bvh"));
    for (int frame = 1; frame < 24 * motion->duration(); ++frame) {
        const Pose pose = poseAt(body.figure, *motion, frame / 24.0);
        const std::vector<Vec3> joints = jointPositions(body.character().skeleton, pose);
        for (const Limb& leg : body.figure.tetrapod.legs)
            CHECK(angleBetween(pose[leg.end].rotation * Vec3::UnitY(), joints[leg.middle] - joints[leg.end]) <
                  120 * kDegree);
    }
}

TEST_CASE("limbs are found without their names") {
    for (const std::string& clipName : variants(kClips)) {
        INFO(clipName);
        BvhClip clip = readBvh(clipFile(clipName), ignoreWarning);
        const Tetrapod named = analysePerformer(clip, UpAxis::Automatic).humanoid;
        for (int j = 0; j < count(clip.joints); ++j) clip.joints[j].name = fmt::format("joint{}", j);
        const Tetrapod nameless = analysePerformer(clip, UpAxis::Automatic).humanoid;
        for (const auto limbs : {&Tetrapod::arms, &Tetrapod::legs})
            for (const auto joint : {&Limb::upper, &Limb::middle, &Limb::end})
                CHECK((nameless.*limbs)[kLeft].*joint == (named.*limbs)[kLeft].*joint);
    }
}

}  // namespace
}  // namespace sinew::test
