#include "engine/rigging/face/front_view.hpp"
#include "engine/rigging/face/lip_finder.hpp"
#include "engine/rigging/face/soft_face.hpp"
#include "engine/runtime/face_system.hpp"
#include "tests/engine/face/faces.hpp"

namespace sinew::test {
namespace {

/// What tells the emotions apart, on the face's left [mm].
struct FaceSigns {
    FaceSigns(const BareFace& head, double time) {
        const FaceLandmarks& marks = *head.face->rig().landmarks();
        const FrontView view(head.figure(), head.face->head());
        const std::vector<Vec3f> moves = head.movesAt(time);
        const auto riseAt = [&](float x, float y) {
            return 1e3F * moves[view.at(marks.mouth.x() + x * marks.millimetre, y).value().point].y();
        };
        const float eye = marks.eyes[kLeft].centre.y();
        innerBrow = riseAt(13, eye + marks.browHeight);
        outerBrow = riseAt(44, eye + marks.browHeight);
        noseWing = riseAt(15, eye - 38 * marks.millimetre);
        corner = 1e3F * (moves[head.lipPoint(0.5F)] - moves[head.lipPoint(0.25F)]).y();
        width = 1e3F * moves[head.lipPoint(0.5F)].x();
        gap = 1e3F * head.gapAt(time);
    }

    [[nodiscard]] bool show(const std::string& emotion) const {
        if (emotion == "happiness") return corner > 2 && width > 2;
        if (emotion == "sadness") return innerBrow > outerBrow + 1 && corner < -2;
        if (emotion == "surprise") return innerBrow > 3 && outerBrow > 3 && gap > 7;
        if (emotion == "fear") return innerBrow > 1 && width > 1 && gap > 4;
        if (emotion == "anger") return innerBrow < -2;
        return noseWing > 1.5 && corner < -2;
    }

    float innerBrow, outerBrow, noseWing, corner, width, gap;
};

DATA_TEST_CASE("face: each emotion shows its signs on four heads, in every variant and after every other") {
    const std::span<const Emotion> six = emotions().first(6);
    for (const Path& file : fourHeads()) {
        for (const Emotion& emotion : six) {
            FaceScene face;
            const auto show = [&](const std::string& name, int variant) {
                face.clips.push_back({FaceClip::Action::ShowExpression, 1, 0.25, name, 0.25, 1, variant});
            };
            for (int variant = 1; variant <= count(emotion.variants); ++variant) {
                show("neutral", 0);
                show(emotion.name, variant);
            }
            for (const Emotion& before : six) {
                show(before.name, 1);
                show(emotion.name, 0);
            }
            const BareFace head(file, face);
            CHECK(head.warnings.empty());
            for (int pair = 0; pair < count(face.clips) / 2; ++pair) {
                const FaceSigns signs(head, pair + 0.9);
                CHECK_MESSAGE(
                    signs.show(emotion.name),
                    fmt::format("{} {} {}: brows {:.1f} {:.1f}, nose {:.1f}, corner {:.1f} {:.1f}, gap {:.1f}",
                                file.filename().string(), emotion.name, pair, signs.innerBrow, signs.outerBrow,
                                signs.noseWing, signs.corner, signs.width, signs.gap));
                if (pair < count(emotion.variants))
                    CHECK((head.face->poseAt(pair + 0.9).units == emotion.variants[pair]).all());
            }
        }
    }
}

/// The share of the left eye's opening in which the eyeball can still be seen.
float eyeShowing(const BareFace& head) {
    TriangleMesh skin = head.figure().skin.mesh();
    const std::vector<Vec3f> moves = head.movesAt(0);
    for (int p = 0; p < count(moves); ++p) skin.points[p] += moves[p];
    const TriangleTree tree(std::move(skin));
    const EyeOpening& eye = head.face->rig().landmarks()->eyes[kLeft];
    float open = 0;
    float all = 0;
    for (int c = 0; c < EyeOpening::kColumns; ++c) {
        for (float y = eye.edges[c].lower + 1e-4F; y < eye.edges[c].upper; y += 2e-4F) {
            const auto hit = tree.cast({eye.xOf(c), y, 1}, -Vec3f::UnitZ());
            open +=
                !hit || (hit->position - eye.centre).norm() < eye.radius || hit->position.z() < eye.centre.z() ? 1 : 0;
            ++all;
        }
    }
    return open / all;
}

DATA_TEST_CASE("face: with no shapes, a blink covers the eye and the jaw takes the lower teeth with it") {
    for (const char* name : {"head/ict_head.glb", "figures/rocketbox.fbx"}) {
        CAPTURE(name);
        const auto holdingBare = [&](const NamedWeights& units) {
            return BareFace(data(name), holding(units), {{"face.shapes", "off"}});
        };
        CHECK(eyeShowing(holdingBare({{"45R", 1}})) > 0.95);
        CHECK(eyeShowing(holdingBare({{"45", 1}})) < 0.05);
        CHECK(holdingBare({{"43", 1}, {"45", 1}}).movesAt(0) == holdingBare({{"45", 1}}).movesAt(0));
        CHECK(holdingBare({{"27", 1}}).gapAt(0) == near(0.03, 0.2));
        CHECK(holdingBare({{"26", 1}, {"27", 1}}).gapAt(0) == holdingBare({{"27", 1}}).gapAt(0));
    }
    const BareFace scan(data("head/scan/lps.obj"), holding({{"27", 1}}));
    CHECK(scan.gapAt(0) == near(0.03, 0.2));
    CHECK(scan.face->rig().landmarks()->eyes[kLeft].isShut);
    CHECK(BareFace(data("head/scan/lps.obj"), {}, {{"face.made_up", "off"}}).face->driveOf(parseUnit("1").unit) ==
          Face::Drive::Nothing);
}

DATA_TEST_CASE("face: a rig's joints are guessed, spelt into the scene, and edited there") {
    const Path file = data("figures/rocketbox.fbx");
    FaceScene face = holding({{"1", 1}, {"12L", 1}, {"27", 0.5}, {"45", 1}});
    const BareFace guessed(file, face);
    for (const char* id : {"1", "2", "4", "12", "15", "26", "27", "45"}) {
        CAPTURE(id);
        CHECK(guessed.face->driveOf(parseUnit(id).unit) == Face::Drive::Joints);
        guessed.face->drives().spellJoints(parseUnit(id).unit, face.joints);
    }
    CHECK(face.joints.at("27") == FaceJointPoses{{"Bip01 MJaw", {{17, 0, 0}, {}}}});
    CHECK(face.joints.at("1L").contains("Bip01 LInnerEyebrow"));
    CHECK(farthestApart(BareFace(file, face).movesAt(0), guessed.movesAt(0)) < 1e-5);

    face = holding({{"viseme_aa", 1}});
    face.joints["viseme_aa"] = {{"Bip01 MJaw", {{}, {0, -1, 0}}}};
    CHECK(BareFace(file, face).gapAt(0) == near(0.01, 0.1));
    face.joints["viseme_aa"] = {{"Bip01 Jaw", {}}};
    CHECK_MENTIONS(BareFace(file, face).warnings, "Did you mean \"Bip01 MJaw\"?");
}

DATA_TEST_CASE("face: lips that are welded together are found from the profile") {
    Character character = readCharacter(data("head/scan/lps.obj"), ignoreWarning);
    const Figure parted(character);
    const LipCurve curve = findLips(parted, Head(parted)).value();
    std::vector<int> seam;
    for (int p = 0; p < count(character.surface.points); ++p)
        if (const Vec3f at = curve.local(character.surface.points[p]);
            std::abs(at.x()) < 1.1F && std::abs(at.y()) < 0.3F && std::abs(at.z()) < 0.6F)
            seam.push_back(p);
    for (const int a : seam)
        for (const int b : seam)
            if (a < b && (character.surface.points[a] - character.surface.points[b]).norm() < 0.002F)
                character.surface.triangles.push_back({a, b, b});
    Figure welded = parted;
    welded.neighbours = pointNeighbours(count(character.surface.points), character.surface.triangles);
    const LipCurve found = findLips(welded, Head(welded)).value();
    CHECK(found.points != curve.points);
    CHECK((found.centre - curve.centre).norm() < 0.003);
    CHECK(found.halfWidth == near(curve.halfWidth, 0.2));
}

DATA_TEST_CASE("face: a lip pushes the other and stops at the teeth, and shapes alone are left as they were sculpted") {
    const Path file = data("head/ict_head.glb");
    const Assignments apart{{"face.contact", "off"}};
    FaceScene face;
    face.lipDrags = {{0.75, {0, 0.005, 0}}};
    CHECK(lipGap(BareFace(file, face, apart).movesAt(0)) < -0.004);
    const std::vector<Vec3f> pressed = BareFace(file, face).movesAt(0);
    CHECK(lipGap(pressed) > -0.0012);  // they rest 0.8 mm apart
    CHECK(pressed[ictLandmarks()[51]].y() > 0.001);
    CHECK(pressed[ictLandmarks()[51]].z() > 0.0005);

    face.lipDrags = {{0.25, {0, 0, -0.012}}};
    CHECK(BareFace(file, face, apart).movesAt(0)[ictLandmarks()[51]].z() < -0.011);
    CHECK(BareFace(file, face).movesAt(0)[ictLandmarks()[51]].z() > -0.005);
    face = holding({{"17", 1}, {"24", 1}, {"28", 1}});
    CHECK(BareFace(file, face).movesAt(0) == BareFace(file, face, apart).movesAt(0));
}

DATA_TEST_CASE("face: cheeks shake after a jolt of the head, ring down, and feel no steady travel") {
    Character character = readCharacter(data("head/ict_head.glb"), ignoreWarning);
    character.skeleton = {{"head", -1, {}}};
    character.weights = Weights(std::vector<std::vector<Influence>>(character.surface.points.size(), {{0, 1}}));
    Model model = *faceModel(ictHead(), {});
    model.face = std::make_shared<const Face>(std::make_shared<const Figure>(character), model.scene, model.settings,
                                              ignoreWarning);
    const SoftFace& soft = *model.face->rig().soft();
    const int cheek = soft.points[std::ranges::max_element(soft.softness) - soft.softness.begin()];
    FaceSystem system;
    StepPose pose;
    std::vector<float> drops;
    float forehead = 0;
    for (int step = 0; step < 120; ++step) {
        // It falls at half a metre a second, and lands.
        pose.deformJoints = {{Quat::Identity(), Vec3(3 * step, -0.5 * std::min(step, 10), 0) * model.stepTime()}};
        system.step(model, pose);
        std::vector<Vec3f> moves(character.surface.points.size(), Vec3f::Zero());
        system.addDeltas(model, moves);
        drops.push_back(-moves[cheek].y());
        forehead = std::max({forehead, moves[ictLandmarks()[21]].norm(), moves[ictLandmarks()[30]].norm()});
    }
    MESSAGE("the cheek drops ", 1e3 * std::ranges::max(drops), " mm, and rebounds ", -1e3 * std::ranges::min(drops));
    CHECK(drops[10] == 0);
    CHECK(std::ranges::max(drops) > 0.001);
    CHECK(std::ranges::max(drops) < 0.008);
    CHECK(std::ranges::min(drops) < -0.2 * std::ranges::max(drops));
    CHECK(std::abs(drops.back()) < 1e-5);
    CHECK(forehead == 0);
}

}  // namespace
}  // namespace sinew::test
