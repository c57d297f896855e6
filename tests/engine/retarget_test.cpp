#include "tests/support/shots.hpp"

namespace sinew::test {
namespace {

Pose poseAt(const Body& body, const Motion& motion, double time) {
    return toPose(body.character().skeleton, motion.sample(motion.takeAt(time), time));
}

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
    const auto motion = motionFromClip(clip, body.character(), body.figure.humanoid, UpAxis::Automatic);
    const std::vector<Vec3> joints = jointPositions(body.character().skeleton, poseAt(body, *motion, 0));
    const std::vector<Rigid> written = clip.pose(0);
    for (int j = 0; j < count(joints); ++j)
        CHECK((joints[j] - body.character().space.fromFile(written[j].translation)).norm() < 1e-6);
}

BODY_TEST_CASE("on every clip and both bodies, limbs point where the performer's do and the figure meets the floor") {
    for (const std::string& name : variants({"body/body.glb", "body/body.fbx"})) {
        const Body& body = *bodyOf(wholeBodyFile(name));
        const Character& character = body.character();
        for (const std::string& clipName : variants(kClips)) {
            INFO(name, " ", clipName);
            const BvhClip clip = readBvh(clipFile(clipName), ignoreWarning);
            const Performer performer = analysePerformer(clip, UpAxis::Automatic);
            const auto motion = motionFromClip(clip, character, body.figure.humanoid, UpAxis::Automatic);
            double worstAngle = 0;
            double lowest = 1;
            for (int frame = 1; frame < clip.frameCount; frame += clip.frameCount / 20) {
                const Pose pose = poseAt(body, *motion, motion->duration() * frame / (clip.frameCount - 1));
                const std::vector<Vec3> ours = jointPositions(character.skeleton, pose);
                const std::vector<Rigid> theirs = clip.pose(frame);
                for (const auto limbs : {&Humanoid::arms, &Humanoid::legs}) {
                    for (const Side side : kSides) {
                        const Limb& own = (body.figure.humanoid.*limbs)[side];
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
        const Pose pose = poseAt(body, *motion, frame / 24.0);
        const std::vector<Vec3> joints = jointPositions(body.character().skeleton, pose);
        for (const Limb& leg : body.figure.humanoid.legs)
            CHECK(angleBetween(pose[leg.end].rotation * Vec3::UnitY(), joints[leg.middle] - joints[leg.end]) <
                  120 * kDegree);
    }
}

TEST_CASE("limbs are found without their names") {
    for (const std::string& clipName : variants(kClips)) {
        INFO(clipName);
        BvhClip clip = readBvh(clipFile(clipName), ignoreWarning);
        const Humanoid named = analysePerformer(clip, UpAxis::Automatic).humanoid;
        for (int j = 0; j < count(clip.joints); ++j) clip.joints[j].name = fmt::format("joint{}", j);
        const Humanoid nameless = analysePerformer(clip, UpAxis::Automatic).humanoid;
        for (const auto limbs : {&Humanoid::arms, &Humanoid::legs})
            for (const auto joint : {&Limb::upper, &Limb::middle, &Limb::end})
                CHECK((nameless.*limbs)[kLeft].*joint == (named.*limbs)[kLeft].*joint);
    }
}

}  // namespace
}  // namespace sinew::test
