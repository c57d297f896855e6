#include "engine/rigging/face/lip_finder.hpp"
#include "tests/engine/face/faces.hpp"

namespace sinew::test {
namespace {

const Assignments kNoShapes{{"face.shapes", "off"}};

Vec3f landmark(int number) { return ictHead()->character().surface.points[ictLandmarks()[number]]; }
std::array<double, 3> positionOf(const Vec3f& point) { return {point.x(), point.y(), point.z()}; }

/// Of the curve's points from the line through the head's twelve outer lip landmarks [m].
float farthestFromOuterLips(const LipCurve& curve) {
    float farthest = 0;
    for (const int p : curve.points) {
        const Vec3f& point = ictHead()->character().surface.points[p];
        float nearest = 1;
        for (int k = 0; k < 12; ++k) {
            const Vec3f a = landmark(48 + k);
            const Vec3f b = landmark(48 + (k + 1) % 12);
            nearest = std::min(nearest, (point - mix(a, b, segmentFraction(point, a, b))).norm());
        }
        farthest = std::max(farthest, nearest);
    }
    return farthest;
}

/// The most that any skin within 6 mm of an eyelid's landmarks moves [m].
float eyelidMove(std::span<const Vec3f> moves) {
    static const std::vector<int> kLids = [] {
        std::vector<int> lids;
        const std::vector<Vec3f>& points = ictHead()->character().surface.points;
        for (int number = 36; number < 48; ++number)
            for (int p = 0; p < count(points); ++p)
                if ((points[p] - landmark(number)).norm() < 0.006F) lids.push_back(p);
        return lids;
    }();
    float farthest = 0;
    for (const int p : kLids) farthest = std::max(farthest, moves[p].norm());
    return farthest;
}

DATA_TEST_CASE("face: shapes, bare geometry, landmarks and four picks all find the outer lips") {
    const Figure& figure = ictHead()->figure;
    const Head head(figure);
    Character bare = figure.character;
    bare.shapes.clear();
    const std::array picks{positionOf(landmark(57)), positionOf(landmark(48)), positionOf(landmark(54)),
                           positionOf(landmark(51))};
    for (const std::optional<LipCurve>& curve :
         {findLips(figure, head), findLips(Figure(bare), head), std::optional(lipsThrough(figure, head, picks, "")),
          std::optional(lipsThrough(figure, head, outerLipsOf(readLandmarks(data("head/landmarks.json"))), ""))}) {
        REQUIRE(curve);
        MESSAGE("lip points within ", 1e3 * farthestFromOuterLips(*curve), " mm of the landmarks' outline");
        CHECK(curve->points.size() >= 10);
        CHECK(farthestFromOuterLips(*curve) < 0.004);
        CHECK(2 * curve->halfWidth == near((landmark(54) - landmark(48)).norm(), 0.1));
    }
    CHECK_MENTIONS(errorOf([&] { (void)lipsThrough(figure, head, std::span(picks).first(3), "here"); }),
                   "here: the lip points do not outline");
    CHECK_MENTIONS(errorOf([&] { (void)lipsThrough(figure, head, std::vector{positionOf(100 * landmark(48))}, ""); }),
                   "not on the skin");
}

TEST_CASE("face: an arm has no lips, and is left alone") {
    const auto model = faceModel(bodyOf(example("arm.fbx")), holding({{"12", 1}}));
    CHECK(model->face->lips() == nullptr);
    CHECK(play(model, 1)[0].skin == play(faceModel(model->body, {}), 1)[0].skin);
    CHECK(faceModel(model->body, {})->face->isStill());
}

DATA_TEST_CASE("face: with its shapes off the head speaks through the lip curve, and its eyelids stay") {
    FaceScene face;
    face.clips = {{FaceClip::Action::StartSpeaking, 1}};
    float widest = 0;
    float lids = 0;
    for (const Frame& frame : play(faceModel(ictHead(), face, kNoShapes), 100)) {
        widest = std::max(widest, lipGap(movesIn(*ictHead(), frame)));
        lids = std::max(lids, eyelidMove(movesIn(*ictHead(), frame)));
    }
    MESSAGE("the lips part by ", 1e3 * widest, " mm, and the eyelids move ", 1e3 * lids, " mm");
    CHECK(widest > 0.008);
    CHECK(lids < 1e-4);

    // It is the protection, and not the distance, that holds them.
    Assignments far{{"face.lip_corners", "1"}, {"face.falloff_reach", "4"}};
    CHECK(eyelidMove(movesOf(faceModel(ictHead(), {}, far))) < 1e-4);
    far.emplace_back("face.falloff_protect_eyes", "off");
    CHECK(eyelidMove(movesOf(faceModel(ictHead(), {}, far))) > 1e-3);
}

DATA_TEST_CASE("face: the upper lip never follows the lower, and no point moves more than its sibling") {
    FaceScene face;
    face.lipDrags = {{0.75, {0, -0.01, 0}}};
    const std::vector<Vec3f> dragged = movesOf(faceModel(ictHead(), face));
    CHECK(dragged[ictLandmarks()[57]].y() == near(-0.01, 0.1));
    CHECK(dragged[ictLandmarks()[66]].y() == near(-0.01, 0.15));
    for (const int number : {50, 51, 52, 61, 62, 63}) CHECK(dragged[ictLandmarks()[number]].norm() < 1e-4);

    Dice dice(3);
    for (int trial = 0; trial < 5; ++trial) {
        face.lipDrags.clear();
        std::vector<LipPull> drags;
        for (int i = 0; i < 3; ++i) {
            drags.push_back({static_cast<float>(std::abs(dice.number())), (0.01 * dice.vector()).cast<float>()});
            face.lipDrags.push_back({drags.back().along, positionOf(drags.back().move)});
            face.zones.push_back({positionOf(landmark(trial + i)), 0.08, 1});
        }
        const auto model = faceModel(ictHead(), face, {{"face.contact", "off"}});
        const LipRig& rig = *model->face->lips();
        const std::vector<Vec3f> changes = rig.curve.changes(LipControls::Zero(), drags);
        const std::vector<Vec3f> moves = movesOf(model);
        float excess = 0;
        for (const LipRig::Follower& follower : rig.followers) {
            const auto before = static_cast<std::size_t>(follower.sibling);
            const float most =
                std::max(changes[before % changes.size()].norm(), changes[(before + 1) % changes.size()].norm());
            excess = std::max(excess, moves[follower.point].norm() - most);
        }
        CHECK(excess < 1e-7);
    }
}

BODY_TEST_CASE("face: the opening lowers the teeth and gums that the rig's own jaw lowers") {
    const std::vector<Vec3f> shaped = movesOf(faceModel(anyHead(), holding({{"27", 1}})));
    const std::vector<Vec3f> pulled = movesOf(faceModel(anyHead(), holding({{"27", 1}}), kNoShapes));
    for (const Mesh& mesh : anyHead()->character().meshes) {
        if (mesh.name != "teeth" && !mesh.name.starts_with("gums")) continue;
        const auto agrees = [&](int p) { return (shaped[p].y() < -0.005F) == (pulled[p].y() < -0.005F); };
        CHECK(std::ranges::count_if(mesh.surfacePoints, agrees) >
              (mesh.name == "teeth" ? 0.999 : 0.9) * count(mesh.surfacePoints));
    }
}

DATA_TEST_CASE("face: any picks give a lip curve or an error") {
    std::mt19937 dice(5);
    for (int trial = 0; trial < 12; ++trial) {
        FaceScene face = holding({{"12", 1}});
        for (int i = 0; i < 4; ++i)
            face.lipPoints.push_back(positionOf(landmark(trial < 2 ? 27 + i + trial : dice() % 68)));
        std::vector<Vec3f> moves;
        const std::string error = errorOf([&] { moves = movesOf(faceModel(ictHead(), face, kNoShapes)); });
        CHECK(std::ranges::all_of(moves, [](const Vec3f& move) { return move.norm() < 0.1F; }));
        if (trial < 2 || error != "no error") CHECK_MENTIONS(error, "do not outline a mouth");
    }
}

DATA_TEST_CASE("face: zones raise the falloff or hold the skin still") {
    const int jawline = ictLandmarks()[7];
    const auto moveWith = [&](const std::vector<FaceZone>& zones) {
        FaceScene face;
        face.zones = zones;
        return movesOf(faceModel(ictHead(), face, {{"face.lip_opening", "1"}}))[jawline].norm();
    };
    CHECK(moveWith({}) > 1e-3);
    CHECK(moveWith({{positionOf(landmark(7)), 0.02, 1}}) > 1.2 * moveWith({}));
    CHECK(moveWith({{positionOf(landmark(7)), 0.02, -0.5}}) == near(moveWith({}) / 2, 1e-4));
    CHECK(moveWith({{positionOf(landmark(7)), 0.02, -1}}) == 0);
    CHECK(moveWith({{positionOf(landmark(27)), 0.02, -1}}) == moveWith({}));
}

/// A crease is a jump in the angle between two triangles. Snapping each point to one lip point shows what that is like.
BODY_TEST_CASE("face: no crease shows where siblings' territories meet") {
    const TriangleMesh& rest = anyHead()->figure.skin.mesh();
    const auto model = faceModel(anyHead(), {});
    LipRig rig = *model->face->lips();
    const auto sharpestBend = [&] {
        LipControls controls = LipControls::Zero();
        controls.col(kLipCorners) = 1;
        controls.col(kLipOpening) = 0.5F;
        std::vector<Vec3f> points = rest.points;
        rig.pull(rig.curve.changes(controls, {}), model->face->falloff(), points);
        const auto normal = [](const std::vector<Vec3f>& at, const Triangle& t) -> Vec3 {
            return (at[t[1]] - at[t[0]]).cross(at[t[2]] - at[t[0]]).cast<double>();
        };
        std::map<std::pair<int, int>, Triangle> beside;
        double sharpest = 0;
        for (const Triangle& t : rest.triangles) {
            const Vec3f at = rig.curve.local(rest.points[t[0]]);
            const bool isAroundLips =
                std::hypot(at.x() / 1.4F, at.y() / 0.6F) > 1 && normal(rest.points, t).normalized().z() > 0.4;
            for (int c = 0; isAroundLips && c < 3; ++c) {
                const Triangle& other = beside.try_emplace(std::minmax(t[c], t[(c + 1) % 3]), t).first->second;
                sharpest = std::max(sharpest, angleBetween(normal(points, t), normal(points, other)) -
                                                  angleBetween(normal(rest.points, t), normal(rest.points, other)));
            }
        }
        return sharpest / kDegree;
    };
    const double smooth = sharpestBend();
    for (LipRig::Follower& follower : rig.followers) follower.sibling = std::round(follower.sibling);
    MESSAGE("an edge bends by ", smooth, " degrees at most, and by ", sharpestBend(),
            " with the nearest lip point alone");
    CHECK(smooth < 15);
    if (hasData()) CHECK(smooth < sharpestBend() / 3);  // the example's triangles are too large for a sharp crease
}

BODY_TEST_CASE("face: on a moving body without shapes, the lips' pull turns with the head") {
    const BodyPtr body = wholeBody();
    const MotionPtr motion =
        hasData() ? motionOf(*body, clipFile("cmu_dance"))
                  : holding(*body, {{body->figure.tetrapod.head, fromRotationVector(Vec3(0.2, 0.5, 0))}});
    const Assignments quick{{"solver.preroll", "0.1"}, {"solver.substeps", "1"}, {"face.contact", "off"}};
    Assignments smiling = quick;
    smiling.emplace_back("face.lip_corners", "1");
    const auto model = modelOf(body, motion, smiling);
    const Frame frame = Simulator(model).simulate(40);
    const Frame plain = Simulator(modelOf(body, motion, quick)).simulate(40);
    REQUIRE(model->face->lips() != nullptr);
    const LipRig& rig = *model->face->lips();
    std::vector<Vec3f> atRest(frame.skin.size(), Vec3f::Zero());
    LipControls controls = LipControls::Zero();
    controls.col(kLipCorners) = 1;
    rig.pull(rig.curve.changes(controls, {}), model->face->falloff(), atRest);
    const Quatf turn = frame.joints[model->face->head().joint].rotation.cast<float>();
    CHECK(turn.angularDistance(Quatf::Identity()) > 0.3);
    CHECK(atRest[rig.curve.points[0]].y() > 0.005);
    for (int p = 0; p < count(atRest); ++p) atRest[p] = plain.skin[p] + turn * atRest[p];
    CHECK(farthestApart(atRest, frame.skin) < 1e-4);
}

}  // namespace
}  // namespace sinew::test
