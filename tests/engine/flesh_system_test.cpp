#include "engine/rigging/tissue.hpp"
#include "tests/support/clip_measures.hpp"
#include "tests/support/flesh_cases.hpp"
#include "tests/support/relief_measures.hpp"
#include "tests/support/shots.hpp"
#include "tests/support/skin_measures.hpp"

namespace sinew::test {
namespace {

BodyPtr leanBody() { return bodyOf(wholeBodyFile("figures/fighter.fbx")); }
BodyPtr heavyBody() { return bodyOf(hasData() ? data("figures/heavy.fbx") : example("heavy.fbx")); }

double volumeChange(const Body& body, std::span<const Vec3f> points) {
    return std::abs(volumeOf(body.figure, points) / volumeOf(body.figure, body.character().surface.points) - 1);
}

BODY_TEST_CASE("in deep folds flesh presses on flesh and keeps its volume, where skinning overlaps") {
    for (const BodyPtr& body : {wholeBody(), leanBody(), heavyBody()}) {
        for (const auto& pose : foldedPoses(*body)) {
            INFO(body->character().source, ", ", pose.first);
            Frame frame = play(modelOf(body, pose.second), 4).back();
            CHECK(deepestOverlap(*body, frame).depth < 0.003);
            CHECK(volumeChange(*body, frame.skin) < 0.02);
            frame.skin = threeWays(body->character(), frame)[0];
            if (pose.first == "squat") CHECK(deepestOverlap(*body, frame).depth > 0.02);
        }
    }
}

BODY_TEST_CASE("a deeply bent knee stays narrow, and does not swell into a ring around its crease's end") {
    const BodyPtr body = leanBody();
    const Figure& figure = body->figure;
    const DeformJoints::LimbJoints& leg = figure.deformJoints.limb(LimbType::Leg, kLeft);
    const Frame frame =
        play(modelOf(body, holding(*body, {hingeAt(*body, LimbType::Leg, kLeft, 160 * kDegree)})), 4).back();
    TriangleTree bent = figure.skin;
    bent.move(frame.skin);
    // From the top of the shin bone to the skin on its outer side.
    const auto depthIn = [&](const TriangleTree& skin, const Rigid& shin) {
        const Vec3 place = figure.jointPosition(leg.joints.middle) + leg.frames.lower * Vec3(0.03, 0, 0);
        const Vec3 way = shin.rotation * leg.frames.lower * Vec3::UnitZ();
        return skin.cast((shin * place).cast<float>(), way.cast<float>()).value().distance;
    };
    CHECK(std::abs(depthIn(bent, frame.joints[leg.joints.middle]) - depthIn(figure.skin, Rigid())) < 0.015);
}

DATA_TEST_CASE(
    "flesh keeps apart, and keeps its volume, through a heavy man's crouch, a lean one's and a bad capture") {
    for (const auto& [body, clip] : {std::pair(heavyBody(), "accad_crouch"), std::pair(wholeBody(), "accad_crouch"),
                                     std::pair(leanBody(), "cmu_dance")}) {
        for (const Frame& frame : play(modelOf(body, motionOf(*body, clipFile(clip))), 96)) {
            INFO("frame ", frame.number);
            CHECK(volumeChange(*body, frame.skin) < 0.02);
            if (frame.number % 12 == 0) CHECK(deepestOverlap(*body, frame).depth < 0.005);
        }
    }
}

DATA_TEST_CASE("a heavy man's arm and thigh do not sink into his chest when a capture slams them against it") {
    const BodyPtr body = heavyBody();
    for (const Frame& frame : play(modelOf(body, motionOf(*body, clipFile("cmu_dance"))), 30)) {
        INFO("frame ", frame.number);
        if (frame.number > 25) CHECK(deepestOverlap(*body, frame).depth < 0.005);
    }
}

BODY_TEST_CASE("after a drop of 20 cm a heavy belly wobbles and settles, and a lean one moves under half as far") {
    const auto wobbleOf = [](const BodyPtr& body) {
        Scene scene;
        scene.fps = 72;
        scene.actor().set("solver.substeps", "1");
        scene.actor().set("skin.definition", "0");
        return bellyWobble(*body, play(compile(scene, body, dropped(*body, 0.2)), 150), scene.fps);
    };
    const Wobble heavy = wobbleOf(heavyBody());
    MESSAGE((1e3 * heavy.peak), " mm at ", heavy.frequency, " Hz, for ", heavy.settling, " s");
    CHECK((heavy.peak > 0.025 && heavy.peak < 0.06));
    CHECK((heavy.frequency > 3 && heavy.frequency < 6));
    CHECK(heavy.settling < 1.2);
    CHECK(wobbleOf(leanBody()).peak < heavy.peak / 2);
}

BODY_TEST_CASE("a big belly is fat over muscles of the usual size, and hides them") {
    const auto wallOf = [](const Body& body) {
        return body.anatomy.muscles[muscleNamed(body, "rectus_abdominis_l")].restVolume();
    };
    CHECK(wallOf(*heavyBody()) < 1.3 * wallOf(*leanBody()));
    const auto reliefOn = [](const BodyPtr& body) {
        const auto skinWith = [&](const char* definition) {
            return play(
                modelOf(body, holding(*body, {}), {{"skin.rest_definition", definition}, {"solver.preroll", "0.1 s"}}),
                1)[0];
        };
        Difference relief;
        relief.add(*body, skinWith("0"), skinWith("1"));
        return relief.rms();
    };
    CHECK(reliefOn(heavyBody()) < reliefOn(leanBody()) / 3);
}

BODY_TEST_CASE("seated on a box, flesh stays out of it, spreads and comes to rest") {
    for (const BodyPtr& body : {leanBody(), heavyBody()}) {
        const auto free = modelOf(body, sitting(*body));
        const auto seated = withSeat(*free, 0.03);
        const TriangleTree& seat = seated->colliders[0]->rest;
        const std::vector<Frame> frames = play(seated, 48);
        const Frame unseated = play(free, 1)[0];
        CHECK(depthInside(seat, unseated) > 0.015);
        CHECK(depthInside(seat, frames.back()) < 0.002);
        for (int f = 24; f < count(frames); ++f) CHECK(farthestApart(frames[f - 1].skin, frames[f].skin) < 2e-4);
        // The volume that the seat takes has gone somewhere, and was not only hidden.
        const std::vector<Vec3f> normals = pointNormals(unseated.skin, body->figure.skin.mesh().triangles);
        float spread = 0;
        for (int p = 0; p < count(normals); ++p)
            if (std::abs(normals[p].y()) < 0.5F)
                spread = std::max(spread, normals[p].dot(frames.back().skin[p] - unseated.skin[p]));
        CHECK(spread > 0.005);
        CHECK(frames.back().joints[body->rootJoint].translation == unseated.joints[body->rootJoint].translation);
    }
}

DATA_TEST_CASE("the layers of clothes that stand for the body do not push each other about") {
    const BodyPtr body = bodyOf(data("figures/sintel.glb"));
    const std::vector<Frame> frames = play(modelOf(body, sitting(*body)), 24);
    const float hips = static_cast<float>(body->figure.jointPosition(body->figure.tetrapod.hips).y());
    float farthest = 0;
    for (int p = 0; p < count(frames[0].skin); ++p)
        if (body->figure.isSkin[p] && std::abs(body->character().surface.points[p].y() - hips) < 0.2F)
            farthest = std::max(farthest, (frames[22].skin[p] - frames[23].skin[p]).norm());
    CHECK(farthest < 0.001);
}

BODY_TEST_CASE("a quick blow from a narrow prop dents a belly, rebounds, and travels outward") {
    constexpr float kDepth = 0.06F;  // [m], at frame 4
    constexpr float kSpeed = 4;      // [m/s], in and out
    const BodyPtr body = heavyBody();
    const Figure& figure = body->figure;
    const Vec3 navel = mix(midpoint(figure.character.skeleton, figure.tetrapod.legs, &Limb::upper),
                           midpoint(figure.character.skeleton, figure.tetrapod.arms, &Limb::upper), 0.35);
    const Vec3f target = figure.skin.cast(navel.cast<float>(), Vec3f::UnitZ()).value().position;
    Model model = *modelOf(body, holding(*body, {}));
    const auto pointsAt = [=](double time) {
        const Vec3f face = target + Vec3f(0, 0, kSpeed * std::abs(static_cast<float>(time) - 0.125F) - kDepth);
        return boxMesh({face - Vec3f(0.025F, 0.025F, 0), face + Vec3f(0.025F, 0.025F, 0.08F)}).points;
    };
    model.colliders = {std::make_shared<const ColliderMotion>(
        ColliderMotion{TriangleTree({pointsAt(0), boxMesh({}).triangles}), pointsAt})};
    const std::vector<Frame> frames = play(std::make_shared<const Model>(std::move(model)), 8);
    // The mean move forward of the skin in a ring around the blow, by frame.
    const auto ring = [&](float inner, float outer) {
        std::vector<float> moves;
        for (const Frame& frame : frames) {
            Vec2f sum = Vec2f::Zero();
            for (int p = 0; const Vec3f& point : figure.character.surface.points) {
                const float apart = (point - target).norm();
                if (apart >= inner && apart < outer) sum += Vec2f(frame.skin[p].z() - frames[0].skin[p].z(), 1);
                ++p;
            }
            moves.push_back(sum[0] / sum[1]);
        }
        return moves;
    };
    const std::vector<float> under = ring(0, 0.03F);
    const std::vector<float> around = ring(0.1F, 0.15F);
    CHECK(under[3] < -0.6F * kDepth);  // no point of this belly lies right under it
    CHECK(std::ranges::max(under) > 0.003F);
    CHECK(std::ranges::min(around) < -0.001F);
    CHECK(std::ranges::min_element(around) - around.begin() > 3);
}

BODY_TEST_CASE("the floor is there for a figure that stands on it, and not for one that hangs through it") {
    const BodyPtr body = wholeBody();
    const auto lowered = [&](double drop) {
        return scripted(*body, 1, [=](double /*time*/, LocalPose& pose) { pose[0].translation.y() = -drop; });
    };
    CHECK(modelOf(body, lowered(0))->floor.has_value());
    CHECK(!modelOf(body, lowered(0.9))->floor.has_value());
    CHECK(modelOf(body, lowered(0.9), {{"skin.floor", "on"}})->floor.has_value());
}

BODY_TEST_CASE("the skin depends little on the steps or on the mesh's density") {
    const BodyPtr body = wholeBody();
    const MotionPtr motion = motionOf(*body, clipFile("boxing"));
    const std::vector<Frame> usual = play(modelOf(body, motion), 30);
    const auto differenceTo = [&](const std::shared_ptr<const Model>& model) {
        Difference difference;
        for (const Frame& frame : play(model, count(usual))) difference.add(*body, usual[frame.number - 1], frame);
        MESSAGE((1e3 * difference.rms()), " mm RMS, ", 1e3 * difference.worst, " at worst");
        return difference.rms();
    };
    CHECK(differenceTo(modelOf(body, motion, {{"solver.substeps", "6"}})) < 0.002);
    CHECK(differenceTo(modelOf(body, motion, {{"solver.flesh_rate", "2304"}})) < 0.002);
    CHECK(differenceTo(modelOf(denser(*body), motion)) < 0.0015);
}

DATA_TEST_CASE("a heavy runner's wobble depends little on the steps") {
    const BodyPtr body = bodyOf(data("figures/heavy.fbx"));
    const MotionPtr motion = motionOf(*body, data("motion/accad_run.bvh"));
    const std::vector<Frame> usual = play(modelOf(body, motion), 37);
    for (const auto& [key, value] : Assignments{{"solver.substeps", "6"}, {"solver.flesh_rate", "2304"}}) {
        Difference difference;
        for (const Frame& frame : play(modelOf(body, motion, {{key, value}}), count(usual)))
            difference.add(*body, usual[frame.number - 1], frame);
        MESSAGE((1e3 * difference.rms()), " mm RMS");
        CHECK(difference.rms() < 0.002);
    }
}

DATA_TEST_CASE("a running horse and bull change their volume under half as much as skinning does") {
    for (const char* name : {"animals/horse.glb", "animals/bull.glb"}) {
        Scene scene;
        scene.actor().rig.character = scene.actor().motion = data(name);
        const auto model = compile(scene, ignoreWarning);
        Vec2 worst = Vec2::Zero();
        for (const Frame& frame : play(model, 24))
            worst = worst.cwiseMax(Vec2(volumeChange(*model->body, threeWays(model->body->character(), frame)[0]),
                                        volumeChange(*model->body, frame.skin)));
        CHECK(worst[1] < worst[0] / 2);
    }
}

TEST_CASE("an elbow that is held bent comes to rest, wherever its fold is just closing") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    for (const int degrees : {95, 100, 105, 110}) {
        INFO(degrees);
        const std::vector<Frame> frames = play(modelOf(body, bentElbow(*body, degrees * kDegree)), 9);
        CHECK(farthestApart(frames[7].skin, frames[8].skin) < 5e-5);
    }
}

TEST_CASE("a mouse and a giant fold as a human's limb does") {
    const BodyPtr arm = bodyOf(example("arm.fbx"));
    const auto foldedAt = [&](double scale) {
        Character character = arm->character();
        character.changeSpace(scale, Mat3::Identity());
        const auto body = std::make_shared<const Body>(Figure(character), Anatomy());
        std::vector<Vec3f> points = play(modelOf(body, bentElbow(*body, 135 * kDegree)), 60).back().skin;
        for (Vec3f& point : points) point /= static_cast<float>(scale);
        return points;
    };
    const std::vector<Vec3f> human = foldedAt(1);
    CHECK(farthestApart(foldedAt(0.04), human) < 0.005);
    CHECK(farthestApart(foldedAt(6), human) < 0.005);
}

BODY_TEST_CASE("the fascia's relief on a boxer follows the anatomy beneath it") {
    const BodyPtr body = leanBody();
    const auto punching = [&](const char* shown) {
        const auto model =
            modelOf(body, motionOf(*body, clipFile("boxing")),
                    {{"skin.definition", shown}, {"skin.muscle_effect", shown}, {"surface.subdivision", "1"}});
        return reliefOf(*model, play(model, 26).back());
    };
    const Relief whole = punching("1");
    MESSAGE((1e3 * whole.rms), " mm RMS, correlated at ", whole.correlation, " and ", whole.rayCorrelation);
    CHECK(whole.rms > 0.0013);
    CHECK(whole.correlation > 0.65);
    CHECK(whole.rayCorrelation > 0.6);
    CHECK(punching("0").rayCorrelation < 0.3);
}

DATA_TEST_CASE("the relief follows the anatomy at the bottom of a crouch too") {
    const BodyPtr body = leanBody();
    const auto model = modelOf(body, motionOf(*body, clipFile("accad_crouch")), {{"surface.subdivision", "1"}});
    const Relief relief = reliefOf(*model, play(model, 49).back());
    MESSAGE((1e3 * relief.rms), " mm RMS, correlated at ", relief.correlation, " and ", relief.rayCorrelation);
    CHECK(relief.rms > 0.0013);
    CHECK(relief.correlation > 0.6);
}

DATA_TEST_CASE("the relief does not fill the furrows that were modelled over the spine and the breastbone") {
    const BodyPtr body = leanBody();
    const Figure& figure = body->figure;
    const Frame frame = play(modelOf(body, holding(*body, {}), {{"skin.rest_definition", "1"}}), 1)[0];
    TriangleTree defined = figure.skin;
    defined.move(frame.skin);
    const Vec3 chest = midpoint(figure.character.skeleton, figure.tetrapod.arms, &Limb::upper) - Vec3(0, 0.08, 0);
    const auto furrowOf = [&](const TriangleTree& skin, const Vec3& centre, float side) {
        const auto heightAt = [&](float x) {
            return -skin.cast(centre.cast<float>() + Vec3f(x, 0, side), Vec3f(0, 0, -side)).value().distance;
        };
        return (heightAt(0.04F) + heightAt(-0.04F)) / 2 - heightAt(0.001F);
    };
    for (const float side : {-1.0F, 1.0F}) {
        const float modelled = furrowOf(figure.skin, chest, side);
        const float shown = furrowOf(defined, frame.joints[figure.tetrapod.chest] * chest, side);
        MESSAGE((1e3 * modelled), " mm, and ", (1e3 * shown));
        REQUIRE(modelled > 0.001);
        CHECK(shown > 0.8 * modelled);
    }
}

BODY_TEST_CASE("a walker's relief does not flicker: its change in one frame goes on in the next") {
    const BodyPtr body = leanBody();
    Scene scene;
    scene.fps = 48;  // at 24, a muscle's true jiggle turns round in every second frame
    const std::vector<Frame> frames = play(compile(scene, body, motionOf(*body, clipFile("cmu_walk"))), 25);
    const auto changeInto = [&](int f) -> Eigen::VectorXf {
        const auto detailOf = [](const Frame& frame) {
            return Eigen::Map<const Eigen::VectorXf>(frame.detail.data(), count(frame.detail));
        };
        return detailOf(frames[f]) - detailOf(frames[f - 1]);
    };
    double products = 0;
    double squares = 0;
    for (int f = 2; f < count(frames); ++f) {
        products += changeInto(f).dot(changeInto(f - 1));
        squares += changeInto(f).squaredNorm();
    }
    MESSAGE("correlated at ", (products / squares));
    CHECK(products > 0.2 * squares);  // noise would give -0.5, and a jump 0
}

BODY_TEST_CASE("a calf that is held against the thigh sticks there, and does not slide off it") {
    const BodyPtr body = wholeBody();
    const MotionPtr held = holding(*body, {hingeAt(*body, LimbType::Leg, kLeft, 160 * kDegree)});
    const std::vector<Frame> frames = play(modelOf(body, held), 48);
    CHECK(farthestApart(frames.front().skin, frames.back().skin) < 0.003);
}

BODY_TEST_CASE("in deep folds a mesh with four times the points lies as the usual one does, and keeps apart") {
    const BodyPtr body = wholeBody();
    const BodyPtr dense = denser(*body);
    for (const auto& pose : foldedPoses(*body)) {
        INFO(pose.first);
        const Frame fine = play(modelOf(dense, pose.second), 2).back();
        Difference difference;
        difference.add(*body, play(modelOf(body, pose.second), 2).back(), fine);
        CHECK(difference.rms() < 0.0015);
        CHECK(difference.worst < 0.008);
        CHECK(deepestOverlap(*dense, fine).depth < 0.005);
    }
}

DATA_TEST_CASE("a heavy man's wrist stays on its bones while a clip drives the other hand through it") {
    const BodyPtr body = heavyBody();
    const Character& character = body->character();
    const Limb& arm = body->figure.tetrapod.arms[kRight];
    const Vec3 wrist = mix(body->figure.jointPosition(arm.end), body->figure.jointPosition(arm.middle), 0.15);
    Simulator simulator(modelOf(body, motionOf(*body, clipFile("accad_crouch"))));
    for (int number = 86; number < 95; ++number) {
        const Frame frame = simulator.simulate(number);
        const std::vector<Vec3f> linear = threeWays(character, frame)[0];
        Vec4f shift = Vec4f::Zero();
        for (int p = 0; p < count(linear); ++p)
            if ((character.surface.points[p].cast<double>() - wrist).norm() < 0.05)
                shift += (frame.skin[p] - linear[p]).homogeneous();
        CHECK(shift.hnormalized().norm() < 0.025);
    }
}

BODY_TEST_CASE("a bowed throat is not drawn to the floor of the mouth, which it never passed through") {
    constexpr int kThumbGone = 16;  // until then the boxer's thumb pokes the throat
    const BodyPtr body = wholeBody();
    const MotionPtr motion = motionOf(*body, clipFile("boxing"));
    const std::vector<Frame> touching = play(modelOf(body, motion), 24);
    const std::vector<Frame> free = play(modelOf(body, motion, {{"skin.creases", "off"}}), 24);
    const Figure& figure = body->figure;
    const Vec3 neck =
        mix(figure.jointPosition(figure.tetrapod.neck.front()), figure.jointPosition(figure.tetrapod.head), 0.2);
    const Vec3f throat = figure.skin.cast(neck.cast<float>(), Vec3f::UnitZ()).value().position;
    float farthest = 0;
    for (int p = 0; p < count(body->character().surface.points); ++p)
        for (int f = kThumbGone; f < count(free) && (body->character().surface.points[p] - throat).norm() < 0.05F; ++f)
            farthest = std::max(farthest, (touching[f].skin[p] - free[f].skin[p]).norm());
    MESSAGE((1e3 * farthest), " mm");
    CHECK(farthest < 0.002);
}

BODY_TEST_CASE("flexed and tensed, the upper arm's girth grows by 7 to 11%") {
    const BodyPtr body = wholeBody();
    const auto armAt = [&](double angle, const char* activation) {
        return play(modelOf(body, bentElbow(*body, angle), {{"muscles.*.activation", activation}}), 2).back();
    };
    const Frame tensed = armAt(kPi / 2, "1");
    double widest = 0;
    for (const double share : {0.5, 0.6, 0.7}) widest = std::max(widest, upperArmGirth(body->figure, tensed, share));
    const double growth = widest / upperArmGirth(body->figure, armAt(5 * kDegree, "0"), 0.5) - 1;
    MESSAGE((1e2 * growth), "%");
    CHECK((growth > 0.07 && growth < 0.11));
}

}  // namespace
}  // namespace sinew::test
