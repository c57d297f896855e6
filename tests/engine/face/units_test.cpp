#include <rapidcheck.h>

#include "engine/scene/scene_file.hpp"
#include "tests/engine/face/faces.hpp"

namespace sinew::test {
namespace {

using Edits = std::map<std::string, NamedWeights>;

Character rigOf(const std::vector<std::string>& names) {
    Character character;
    for (const std::string& name : names) character.shapes.push_back({name, {}, {}});
    return character;
}

std::vector<float> driven(const std::vector<std::string>& names, const NamedWeights& held, const Edits& edits = {}) {
    UnitWeights units = neutralUnits();
    for (const auto& [key, weight] : held) parseUnit(key).set(units, static_cast<float>(weight));
    return UnitMapping(rigOf(names), edits, ignoreWarning).shapeWeights(units);
}

TEST_CASE("face: a unit finds its shapes in any style, prefix or letter case, and keeps the sides apart") {
    for (const std::vector<std::string>& names :
         std::vector<std::vector<std::string>>{{"mouthSmileLeft", "mouthSmileRight"},
                                               {"mouthSmile_L", "mouthSmile_R"},
                                               {"blendShape1.MOUTHSMILELEFT", "blendShape1.MOUTHSMILERIGHT"},
                                               {"hero:mouth_smile.l", "hero:mouth_smile.r"},
                                               {"L_mouthSmile", "R_mouthSmile"},
                                               {"AU12L", "AU12R"},
                                               {"facs_au_12_left", "facs_au_12_right"},
                                               {"head2.AU012_LipCornerPuller_L", "head2.AU012_LipCornerPuller_R"}}) {
        CAPTURE(names[0]);
        CHECK(driven(names, {{"12L", 0.5}}) == std::vector{0.5F, 0.0F});
        CHECK(driven(names, {{"AU12", 1}}) == std::vector{1.0F, 1.0F});
        CHECK(driven(names, {{"1", 1}, {"2", 1}}) == std::vector{0.0F, 0.0F});
    }
    CHECK(driven({"AU01", "AU10", "AU1_2", "AU1_AU4"}, {{"1", 1}}) == std::vector{1.0F, 0.0F, 0.0F, 0.0F});
    CHECK(driven({"browInnerUp"}, {{"1R", 1}}) == std::vector{0.5F});
    CHECK(driven({"head.jawOpen", "teeth_jawOpen", "mouthSmile_jawOpen"}, {{"27", 1}}) ==
          std::vector{1.0F, 1.0F, 0.0F});
}

TEST_CASE("face: the names of Character Creator, MetaHuman, Daz, VRM and Oculus are known") {
    // The first of each is the one that the unit drives.
    for (const auto& [unit, line] : std::vector<std::pair<std::string, std::string_view>>{
             {"1L", "Brow_Raise_Inner_L Brow_Raise_Inner_R Brow_Raise_Outer_L"},
             {"6R", "CC_Base_Body.Cheek_Raise_R Cheek_Raise_L"},
             {"61R", "Eye_R_Look_L Eye_L_Look_L Eye_R_Look_R"},
             {"12L", "CTRL_expressions_mouthCornerPullL CTRL_expressions_mouthCornerPullR"},
             {"9R", "head_lod0_mesh__nose_wrinkle_right head_lod0_mesh__nose_wrinkle_left"},
             {"22L", "CTRL_expressions_mouthFunnelUL CTRL_expressions_mouthFunnelUR CTRL_expressions_mouthFunnelDR"},
             {"45L", "Genesis8Female__eCTRLEyesClosedL Genesis8Female__eCTRLEyesClosed"},
             {"12R", "facs_bs_MouthSmileRight_div2 facs_bs_MouthSmileLeft_div2"},
             {"45R", "Fcl_EYE_Close_R Fcl_EYE_Close_L"},
             {"45L", "expression.blinkLeft expression.blink"},
             {"viseme_PP", "viseme_PP viseme_FF"},
             {"viseme_PP", "V_Explosive V_Open"},
             {"viseme_ou", "V_Tight V_Tight_O"},
             {"viseme_aa", "vrc.v_aa vrc.v_ch"},
             {"viseme_E", "head.eCTRLvEH head.eCTRLvER"},
             {"viseme_oh", "Fcl_MTH_O Fcl_MTH_A"},
             {"emotion_anger", "expression.angry expression.happy"}}) {
        const std::string shapes(line);
        CAPTURE(shapes);
        const std::vector<std::string_view> names = split(line, " ");
        std::vector<float> first(names.size(), 0.0F);
        first[0] = 1;
        CHECK(driven({names.begin(), names.end()}, {{unit, 1}}) == first);
    }
    CHECK(driven({"eCTRLMouthCornerUp-DownL"}, {{"15", 1}})[0] == -1);
    CHECK(driven({"smile.R", "Body", "Tree"}, {{"viseme_RR", 1}, {"viseme_E", 1}}) == std::vector{0.0F, 0.0F, 0.0F});
}

TEST_CASE("face: units add up on a shape as far as 1, and the jaw takes the largest") {
    CHECK(driven({"mouthPress"}, {{"23", 1}, {"24", 0.5}})[0] == near(0.9, 1e-6));
    CHECK(driven({"mouthPress"}, {{"23", 1}, {"24", 1}})[0] == 1);
    CHECK(driven({"jawOpen"}, {{"26", 1}, {"27", 0.5}})[0] == 0.5F);
}

TEST_CASE("face: an edited mapping replaces a unit or one side, and a missing shape is named") {
    const std::vector<std::string> names{"mouthSmileLeft", "mouthSmileRight", "grin"};
    CHECK(driven(names, {{"12", 1}}, {{"12", {{"grin", 1.5}}}}) == std::vector{0.0F, 0.0F, 1.5F});
    CHECK(driven(names, {{"12", 1}}, {{"12R", {{"grin", 0.5}}}}) == std::vector{1.0F, 0.0F, 0.5F});
    Edits spelt;
    UnitMapping(rigOf(names), {{"12R", {{"grin", 0.5}}}}, ignoreWarning)
        .spell(parseUnit("12").unit, rigOf(names), spelt);
    CHECK(spelt == Edits{{"12L", {{"mouthSmileLeft", 1}}}, {"12R", {{"grin", 0.5}}}});
    std::string warning;
    const UnitMapping mapping(rigOf(names), {{"12", {{"grim", 1}}}}, [&](const std::string& text) { warning = text; });
    CHECK_MENTIONS(warning, "Did you mean \"grin\"?");
    CHECK(mapping.links(parseUnit("12").unit).size() == 2);
}

DATA_TEST_CASE("face: the ICT head has every unit but the tongue's, and its jaw opens as far as its source says") {
    const auto model = faceModel(ictHead(), holding({{"27", 1}}));
    for (int u = 0; u < count(actionUnits()); ++u)
        CHECK(model->face->driveOf(u) == (actionUnits()[u].id == "19" ? Face::Drive::Nothing : Face::Drive::Shapes));
    const std::vector<Vec3f> moves = movesOf(model);
    std::map<std::string, float> farthest;
    for (const Mesh& mesh : ictHead()->character().meshes)
        for (const int p : mesh.surfacePoints) farthest[mesh.name] = std::max(farthest[mesh.name], moves[p].norm());
    CHECK(farthest["skin"] == near(0.04199, 1e-3));
    CHECK(farthest["teeth"] > 0.02);
    CHECK(farthest["eye_left"] == 0);
}

DATA_TEST_CASE("face: gaze turns each whole eyeball rigidly, by 30 degrees at full weight") {
    const Character& character = ictHead()->character();
    for (const auto& [unit, axis] : {std::pair{"61L", Vec3f(0, 1, 0)}, {"63L", Vec3f(-1, 0, 0)}}) {
        const auto model = faceModel(ictHead(), holding({{unit, 1}}));
        const std::vector<Vec3f> moves = movesOf(model);
        const Vec3f centre = model->face->head().eyes.at(kLeft).centre;
        const Eigen::AngleAxisf turn(static_cast<float>(30 * kDegree), axis);
        float worst = 0;
        for (const Mesh& mesh : character.meshes) {
            for (const int p : mesh.surfacePoints) {
                const Vec3f spoke = character.surface.points[p] - centre;
                if (mesh.name == "eye_left") worst = std::max(worst, (spoke + moves[p] - turn * spoke).norm());
                if (mesh.name == "eye_right") worst = std::max(worst, moves[p].norm());
            }
        }
        CHECK(worst < 1e-6);
    }
}

TEST_CASE("face: any face comes back from its scene file") {
    CHECK(rc::check([](unsigned seed) {
        Dice dice(seed);
        const auto share = [&] { return std::abs(dice.number()); };
        Scene scene;
        scene.actor().rig.character = "/show/head.glb";
        FaceScene& face = scene.actor().face;
        face.track = "/show/takes/line 1.tsv";
        face.landmarks = "/show/marks.json";
        face.units = {{"12L", share()}, {"4", share()}};
        face.expressions = {{"fear", share()}};
        face.clips = {{FaceClip::Action::ShowExpression, 100 * dice.number(), share(), "anger", share(), share(), 2},
                      {FaceClip::Action::StopSpeaking, 7, share()}};
        face.mapping = {{"12", {{"a \"grin\"", share()}}}, {"1R", {}}};
        face.script = "/show/takes/line 1.txt";
        face.keys = {{"12L", Curve({{dice.number(), share()}, {9, 1}})},
                     {"shape:a: b", Curve("1:-2", -2)},
                     {"lip_drag:0.25", Curve("3:1")}};
        face.joints = {{"viseme_aa_L", {{"jaw", {{dice.number(), 0, 0}, {0, 1, 2}}}}}, {"2", {}}};
        face.lipPoints = {{dice.number(), 1, 2}};
        face.lipDrags = {{share(), {dice.number(), 0, 1}}};
        face.zones = {{{dice.number(), 1, 2}, 1 + share(), dice.number()}};
        RC_ASSERT(parseScene(sceneText(scene, "/show/s.json"), "/show/s.json").actor().face == face);
    }));
}

TEST_CASE("face: a scene with the most clips and zones can be read again, and a faulty face names its line") {
    Scene scene;
    scene.actor().rig.character = "head.glb";
    scene.actor().face.clips.assign(kMostFaceClips, {.expression = "fear"});
    scene.actor().face.zones.assign(kMostFaceZones, {{0, 0, 0}, 1});
    CHECK(parseScene(sceneText(scene, "s.json"), "s.json").actor().face == scene.actor().face);
    const auto errorIn = [](const std::string& face) {
        return errorOf([&] {
            (void)parseScene("{\"sinew_scene\": 1, \"character\": \"a.glb\",\n\"face\": " + face + "}", "s.json");
        });
    };
    CHECK_MENTIONS(errorIn(R"({"units": {"3": 1}})"), "s.json:2: face/units/3: \"3\" is not an action unit");
    CHECK_MENTIONS(errorIn(R"({"keys": {"12": "1:0 9:2"}})"),
                   "s.json:2: face/keys/12: in \"9:2\", the value is out of range");
    CHECK_MENTIONS(errorIn(R"({"keys": {"smile": "1:0"}})"), "shape:NAME");
    CHECK_MENTIONS(errorIn(R"({"expressions": {"angre": 1}})"), "Did you mean \"anger\"?");
    CHECK_MENTIONS(errorIn(R"({"clips": [{"frame": 1, "action": "speak"}]})"), "start_speaking");
}

}  // namespace
}  // namespace sinew::test
