#include "engine/animation/retarget/retarget.hpp"
#include "engine/content/fingers.hpp"
#include "tests/engine/retarget/clips.hpp"

namespace sinew::test {
namespace {

/// How deep the skin from the elbows down lies in that of the trunk and thighs, under linear skinning [m].
double deepestForearm(const Figure& figure, const Pose& pose) {
    const Character& character = figure.character;
    const auto share = [&](int p, int joint) {
        double sum = 0;
        for (const Influence& influence : character.weights[p])
            sum += isWithin(character.skeleton, influence.joint, joint) ? influence.weight : 0;
        return sum;
    };
    const auto onArms = [&](int p, int Limb::*joint) {
        return share(p, figure.tetrapod.arms[kLeft].*joint) + share(p, figure.tetrapod.arms[kRight].*joint);
    };
    TriangleMesh body;
    std::vector<bool> isBody;
    for (int p = 0; p < character.weights.size(); ++p) {
        body.points.emplace_back(
            skinLinearly(pose, character.weights[p], character.surface.points[p].cast<double>()).cast<float>());
        isBody.push_back(figure.isSkin[p] && onArms(p, &Limb::upper) < 0.5);
    }
    const TriangleTree tree(
        subMesh({body.points, character.surface.triangles}, trianglesOn(character.surface, isBody)));
    double deepest = 0;
    for (int p = 0; p < count(isBody); p += 3) {
        if (!figure.isSkin[p] || onArms(p, &Limb::middle) < 0.5) continue;
        const auto hit = tree.nearestWithin(body.points[p], 0.15F);
        if (!hit || -hit->distance < deepest || !tree.encloses(body.points[p])) continue;
        const int nearest = tree.mesh().triangles[hit->triangle][0];
        const double elsewhere = share(nearest, figure.tetrapod.neck[0]) +
                                 share(nearest, figure.tetrapod.legs[kLeft].middle) +
                                 share(nearest, figure.tetrapod.legs[kRight].middle);
        if (elsewhere < 0.5) deepest = -hit->distance;
    }
    return deepest;
}

DATA_TEST_CASE("arms are moved out of the trunk and thighs, smoothly, and no farther") {
    for (const auto& shot : Assignments{{"figures/heavy.fbx", "accad_crouch"},
                                        {"figures/heavy.fbx", "cmu_walk"},
                                        {"figures/heavy.fbx", "boxing"},
                                        {"body/body.glb", "accad_crouch"}}) {
        INFO(shot.first, " ", shot.second);
        const auto& [file, name] = shot;
        const Figure& figure = figureOf(data(file));
        const Skeleton& skeleton = figure.character.skeleton;
        const BvhClip clip = readBvh(clipFile(name), ignoreWarning);
        const Retarget plain(analysePerformer(clip, UpAxis::Automatic), skeleton, figure.tetrapod);
        const MotionPtr motion = motionFromClip(clip, figure, {}, ignoreWarning);
        const int stride = static_cast<int>(std::lround(1 / (30 * clip.frameTime)));
        double before = 0;
        double after = 0;
        double jerk = 0;
        double farthest = 0;
        std::array<std::vector<Vec3>, 2> moves;
        for (int frame = 1; frame < clip.frameCount; frame += stride) {
            const Pose copied = plain.pose(clip.pose(frame));
            const Pose cleared = poseAt(figure, *motion, motion->duration() * frame / (clip.frameCount - 1));
            for (const Side side : kSides) {
                const int wrist = figure.tetrapod.arms[side].end;
                const auto fromChest = [&](const Pose& pose) {
                    return pose[figure.tetrapod.chest].inverse() * pose[wrist] * skeleton[wrist].position();
                };
                std::vector<Vec3>& own = moves[side];
                farthest = std::max(farthest, own.emplace_back(fromChest(cleared) - fromChest(copied)).norm());
                if (const std::size_t n = own.size(); n > 2)
                    jerk = std::max(jerk, (own[n - 1] - 2 * own[n - 2] + own[n - 3]).norm());
            }
            if (moves[0].size() % 8 != 0) continue;
            before = std::max(before, deepestForearm(figure, copied));
            after = std::max(after, deepestForearm(figure, cleared));
        }
        MESSAGE("depth ", before, " to ", after, ", wrist moved by ", farthest, ", second difference ", jerk);
        CHECK(after < 0.025);
        CHECK(jerk < 0.015);
        CHECK(farthest < 0.25);
    }
}

BODY_TEST_CASE("arms that are clear of the body are not moved") {
    const Figure& figure = figureOf(wholeBodyFile());
    const Skeleton& skeleton = figure.character.skeleton;
    const BvhClip clip = clipOf(skeleton, 3, [&](int) { return LocalPose(skeleton.size()); });
    const Pose pose = poseAt(figure, *motionFromClip(clip, figure, {}, ignoreWarning), 0);
    for (const Limb& arm : figure.tetrapod.arms)
        CHECK(pose[arm.middle].rotation.angularDistance(Quat::Identity()) < 0.1 * kDegree);
}

BODY_TEST_CASE("feet stay planted under a performer with other legs, who squats and sways") {
    const Figure& figure = figureOf(wholeBodyFile());
    const Tetrapod& humanoid = figure.tetrapod;
    Skeleton performer = figure.character.skeleton;
    for (const Limb& leg : humanoid.legs)
        performer[leg.middle].bind.translation =
            mix(performer[leg.middle].position(), performer[leg.end].position(), 0.2);
    const BvhClip clip = clipOf(performer, 40, [&](int frame) {
        const double bend = smoothstep(0.0, 30.0, 1.0 * frame);
        LocalPose local(performer.size());
        for (const Limb& leg : humanoid.legs) {
            local[leg.upper].rotation = fromRotationVector({-1.2 * bend, 0, 0});
            local[leg.middle].rotation = fromRotationVector({1.8 * bend, 0, 0});
            local[leg.end].rotation = fromRotationVector({-0.6 * bend, 0, 0});
        }
        const Vec3& ankle = performer[humanoid.legs[kLeft].end].position();
        local[0].translation = ankle - toPose(performer, local)[humanoid.legs[kLeft].end] * ankle;
        return local;
    });
    const Retarget plain(analysePerformer(clip, UpAxis::Automatic), figure.character.skeleton, humanoid);
    const MotionPtr motion = motionFromClip(clip, figure, {}, ignoreWarning);
    for (const Limb& leg : humanoid.legs) {
        const Vec3& ankle = figure.jointPosition(leg.end);
        CHECK((plain.pose(clip.pose(39))[leg.end] * ankle - plain.pose(clip.pose(0))[leg.end] * ankle).norm() > 0.05);
        for (int frame = 1; frame < 40; ++frame)
            CHECK((poseAt(figure, *motion, frame / 30.0)[leg.end] * ankle - poseAt(figure, *motion, 0)[leg.end] * ankle)
                      .norm() < 0.005);
    }
}

BODY_TEST_CASE("on tiptoe, toes that the clip leaves straight bend, and the figure stands on the balls of its feet") {
    const Figure& figure = figureOf(wholeBodyFile());
    Skeleton performer = figure.character.skeleton;
    for (Joint& joint : performer) joint.name = "performer_" + joint.name;
    for (const Limb& leg : figure.tetrapod.legs)
        performer[leg.middle].bind.translation =
            mix(performer[leg.middle].position(), performer[leg.end].position(), 0.1);
    const Limb& leg = figure.tetrapod.legs[kLeft];
    const Vec3& ball = figure.jointPosition(leg.digit);
    const BvhClip clip = clipOf(performer, 60, [&](int frame) {
        LocalPose local(performer.size());
        for (const Limb& each : figure.tetrapod.legs)
            local[each.end].rotation = fromRotationVector({0.8 * smoothstep(15.0, 40.0, 1.0 * frame), 0, 0});
        local[0].translation = ball - toPose(performer, local)[leg.end] * ball;
        return local;
    });
    const MotionPtr motion = motionFromClip(clip, figure, {}, ignoreWarning);
    const Pose flat = poseAt(figure, *motion, 0);
    const Pose raised = poseAt(figure, *motion, 1.9);
    CHECK(raised[leg.end].rotation.angularDistance(flat[leg.end].rotation) == near(0.8, 0.02));
    CHECK(raised[leg.digit].rotation.angularDistance(flat[leg.digit].rotation) < 0.3);
    CHECK((raised[leg.digit] * ball).y() - (flat[leg.digit] * ball).y() < 0.015);
}

BODY_TEST_CASE("fingers are found without their names, follow a performer's, and close into a fist") {
    const Figure& figure = figureOf(wholeBodyFile());
    const Skeleton& skeleton = figure.character.skeleton;
    Skeleton nameless = skeleton;
    for (int j = 0; j < count(nameless); ++j) nameless[j].name = fmt::format("joint{}", j);
    const BvhClip still = clipOf(skeleton, 1, [&](int) { return LocalPose(skeleton.size()); });
    const auto posed = [&](HandPose hands) {
        return poseAt(figure, *motionFromClip(still, figure, {.hands = hands}, ignoreWarning), 0);
    };
    const Pose fist = posed(HandPose::Fist);
    const Pose relaxed = posed(HandPose::Relaxed);
    const Pose open = posed(HandPose::Open);
    const BvhClip clenching = clipOf(nameless, 1, [&](int) { return toLocalPose(skeleton, fist); });
    const Pose followed = poseAt(figure, *motionFromClip(clenching, figure, {}, ignoreWarning), 0);
    for (const Limb& arm : figure.tetrapod.arms) {
        const Fingers fingers = findFingers(nameless, arm.end);
        REQUIRE(fingers.others.size() == 4);
        CHECK(parseJointName(skeleton[fingers.thumb[0]].name).role == JointRole::Thumb);
        CHECK(parseJointName(skeleton[fingers.others[0][0]].name).role == JointRole::Index);
        CHECK(parseJointName(skeleton[fingers.others[3][0]].name).role == JointRole::Little);
        for (const std::vector<int>& finger : fingers.others) {
            const auto onHand = [&](const Pose& pose) {
                return pose[arm.end].inverse() * pose[finger[2]] * skeleton[finger[2]].position();
            };
            const auto fromThumb = [&](const Pose& pose) {
                return (onHand(pose) - skeleton[fingers.thumb[0]].position()).norm();
            };
            CHECK(fromThumb(fist) < 0.8 * fromThumb(relaxed));
            CHECK(fromThumb(relaxed) < fromThumb(open));
            CHECK((onHand(followed) - onHand(fist)).norm() < 0.003);
        }
    }
}

}  // namespace
}  // namespace sinew::test
