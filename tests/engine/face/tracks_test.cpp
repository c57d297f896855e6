#include <rapidcheck.h>

#include "engine/animation/face/take_edits.hpp"
#include "tests/engine/face/faces.hpp"

namespace sinew::test {
namespace {

/// Each cue as "start viseme", or the error.
std::string cuesIn(const std::string& text, const char* name = "take.txt", std::optional<double> rate = std::nullopt) {
    std::string list;
    const std::string error = errorOf([&] {
        for (const Cue& cue : parseFaceTrack(text, name, rate).cues)
            list += fmt::format("{:g} {} ", cue.start, cue.viseme->name);
    });
    return list.empty() ? error : list;
}

TEST_CASE("face: lip-sync cues read alike in each format, however they were saved") {
    for (const char* text :
         {"0.00\tX\n0.25\tA\n0.50\tE\n1.00\tX\n", "Take 3\r\nTime;Mouth\r\n0,00;x\r\n;\r\n0,25;a\r\n0,5;e\r\n1;x",
          "\"0\",\"X\"\r\"0,25\",\"A\"\r\r0.5,E\r1  X", "MohoSwitch1\n1 rest\n7 rest\n7 MBP\n13 O\n25 rest\n",
          "MohoSwitch1\n1 rest\n7 A\n13 E\n25 X\n", "mohoswitch1\r\n1 X\r\n7 A\r\n13 E\r\n25 X\r\n",
          "MohoSwitch1\n1 rest\n7 P\n13 AO1\n25 rest",
          R"({"mouthCues": [{"start": 0, "end": 0.25, "value": "X"}, {"start": "0.25", "end": "0.5", "value": "A"},
                            {"start": 0.5, "end": 1, "value": "E"}]})"})
        CHECK(cuesIn(text) == "0 sil 0.25 PP 0.5 oh 1 sil ");
    CHECK(cuesIn("MohoSwitch1\n1 E\n31 rest\n", "a.dat", 30) == "0 E 1 sil ");
}

TEST_CASE("face: a faulty track is refused with its line") {
    CHECK_MENTIONS(cuesIn("0\tX\n0.5\tQ\n"), "take.txt:2: \"Q\" is not a mouth");
    CHECK_MENTIONS(cuesIn("0\tX\n2\tA\n\n1\tB\n"), "take.txt:4: this cue starts before");
    CHECK_MENTIONS(cuesIn("0\tX\n0.5\n"), "take.txt:2");
    CHECK_MENTIONS(cuesIn("#DIV/0!\tX\n0.5\tA\n"), "take.txt:1");
    CHECK_MENTIONS(cuesIn("\tX\n0.5\tA\n"), "take.txt:1");
    CHECK_MENTIONS(cuesIn("0\tX\n1e9\tX\n"), "10 hours");
    CHECK_MENTIONS(cuesIn("HIERARCHY\nROOT hips\n"), "not a face track");
    CHECK_MENTIONS(cuesIn(R"({"sinew_scene": 1})"), "mouthCues");
    CHECK_MENTIONS(cuesIn("Timecode,BlendShapeCount,JawOpen\n0:0:0:0,1,0\n0:0:0:1,1\n"), "take.txt:3: has 2 values");
    CHECK_MENTIONS(cuesIn("Timecode,BlendShapeCount,JawOpen\n0:0:0:0,1,nan\n0:0:0:1,1,0\n"), "take.txt:2: JawOpen");
    CHECK_MENTIONS(cuesIn("frame,timestamp,AU12_r\n1,0,1\n2,0,2\n"), "face.track_fps");
}

TEST_CASE("face: a damaged row of a capture is bridged, and it and a jump of the timecode are named") {
    const auto read = [](const std::string& row, const char* last = "0:0:0:2,1,1") {
        return parseFaceTrack("Timecode,BlendShapeCount,JawOpen\n0:0:0:0,1,0\n" + row + "\n" + last, "a.csv", 30);
    };
    for (const char* row : {"0:0:0:1,1", "0:0:0:1,1,nan", "0:0:0:1,1,", "0:0:", "0:0:0:1,1,0,0", ",1,0"}) {
        const FaceTrack track = read(row);
        CHECK(track.weightsAt(1.0 / 30)[0] == near(0.5, 1e-6));
        REQUIRE(track.warnings.size() == 1);
        CHECK_MENTIONS(track.warnings[0], "a.csv:3: ");
    }
    CHECK(read("0:0:0:1,1,0").warnings.empty());
    CHECK_MENTIONS(read("0:0:0:1,1,0", "1:0:0:1,1,1").warnings.at(0), "a.csv:4: the timecode jumps by 3600 seconds");
    const FaceTrack open = parseFaceTrack("frame,timestamp,AU12_r\n1,0,0\n2,0.1,nan\n3,0.2,5\n", "a.csv", std::nullopt);
    CHECK(open.weightsAt(0.1)[0] == near(0.5, 1e-6));
}

TEST_CASE("face: a capture is resampled by its times, and OpenFace's by one face's good rows") {
    for (const char* text :
         {"Timecode,BlendShapeCount,JawOpen\n23:59:59:29.0,1,0\n00:00:00:00.0,1,0.2\n00:00:00:04.0,1,1.05\n",
          "Remarks,Blend Shape Count,Time code,JawOpen\nok,1,1:0:0:29,0\n,1,1:0:1:0,0.2\nok,1,1:0:1:4,1",
          "My take\r\njawopen;TIMECODE;blendshapecount;\r\n0;1:0:0:29,0;1;\r\n;;;\r\n0,2;1:0:1:0;1;\r\n1;1:0:1:4;1;"}) {
        const FaceTrack track = parseFaceTrack(text, "a.csv", std::nullopt);
        CHECK(track.duration == near(5.0 / 30, 1e-9));
        CHECK(track.weightsAt(3.0 / 30)[0] == near(0.6, 1e-6));
        CHECK(track.weightsAt(9)[0] == 1);
    }
    const FaceTrack track = parseFaceTrack(
        "frame, face_id, timestamp, confidence, success, gaze_angle_x, AU01_r, AU12_r, AU12_c\n"
        "1, 0, 0.0, 0.98, 1, 0.2618, 0, 1, 1\n1, 1, 0.0, 0.98, 1, 0, 5, 5, 1\n"
        "2, 0, 0.1, 0.03, 0, 0, 0, 0, 0\n3, 0, 0.2, 0.98, 1, 0.2618, 0, 4, 1\n",
        "a.csv", std::nullopt);
    const UnitWeights units = CaptureBinding(track, {}, false).pose(track.weightsAt(0.1)).units;
    CHECK(weightOf(units, "12R") == near(0.5, 1e-6));
    CHECK(weightOf(units, "61") == near(0.5, 1e-3));
    CHECK(weightOf(units, "1") == 0);
    CHECK(weightOf(CaptureBinding(track, {}, true).pose(track.weightsAt(0.1)).units, "62") == near(0.5, 1e-3));
}

TEST_CASE("face: a capture's columns reach shapes by name, or else units, and can be mirrored") {
    const FaceTrack track = parseFaceTrack(
        "Timecode,MouthSmileLeft,JawRight,BrowDownRight,EyeLookInLeft\n0:0:0:0,0.5,0.25,1,0.75", "a.csv", std::nullopt);
    const std::vector<Shape> shapes{
        {"mouthSmile_L", {}, {}}, {"mouthSmile_R", {}, {}}, {"jawLeft", {}, {}}, {"jawRight", {}, {}}};
    const FacePose pose = CaptureBinding(track, shapes, false).pose(track.weightsAt(0));
    CHECK(pose.shapes == std::vector{0.5F, 0.0F, 0.0F, 0.25F});
    CHECK(weightOf(pose.units, "4R") == 1);
    CHECK(weightOf(pose.units, "62L") == 0.75F);
    CHECK(pose.units.sum() == 1.75F);
    CHECK(CaptureBinding(track, shapes, true).pose(track.weightsAt(0)).shapes == std::vector{0.0F, 0.5F, 0.25F, 0.0F});
}

TEST_CASE("face: OpenFace's gaze is taken against the head, whose turn is kept") {
    // The head turns 0.3 rad to its left and nods, while the eyes stay on the camera.
    const FaceTrack track = parseFaceTrack(
        "frame,timestamp,gaze_angle_x,gaze_angle_y,pose_Rx,pose_Ry,pose_Rz,AU12_r\n1,0,0,0,0,-0.3,0,0\n2,1,0,0,0.2,0,0,"
        "0\n3,2,0.3,0,0,-0.3,0,0\n",
        "a.csv", std::nullopt);
    const auto at = [&](double time, bool mirrors = false) {
        return CaptureBinding(track, {}, mirrors).pose(track.weightsAt(time));
    };
    CHECK(weightOf(at(0).units, "62") == near(0.3 / (30 * kDegree), 1e-5));
    CHECK((headRotation(at(0).headAngles) * Vec3f::UnitZ()).x() == near(std::sin(0.3), 1e-5));
    CHECK((headRotation(at(0, true).headAngles) * Vec3f::UnitZ()).x() == near(-std::sin(0.3), 1e-5));
    CHECK(weightOf(at(1).units, "63") == near(0.2 / (30 * kDegree), 1e-5));
    CHECK((headRotation(at(1).headAngles) * Vec3f::UnitZ()).y() == near(-std::sin(0.2), 1e-5));
    CHECK(at(2).units.maxCoeff() < 1e-6);
}

TEST_CASE("face: a take is calibrated on its neutral frame, scaled and smoothed") {
    const FaceTrack track = parseFaceTrack(
        "Timecode,JawOpen,HeadYaw\n0:0:0:0,0.2,-0.1\n0:0:0:6,0.2,-0.1\n0:0:0:12,0.6,0.3\n0:0:0:18,0.2,-0.1\n0:0:0:24,0."
        "2,-0.1\n",
        "a.csv", std::nullopt);
    const auto edited = [&](const Assignments& settings, double time) {
        Scene scene;
        for (const auto& [key, value] : settings) scene.actor().set(key, value);
        return editedTake(track, scene, scene.actor().settings()).weightsAt(time);
    };
    CHECK(edited({}, 0) == std::vector{0.2F, -0.1F});
    CHECK(edited({{"face.track_neutral", "0"}}, 0.1) == std::vector{0.0F, 0.0F});
    CHECK(edited({{"face.track_neutral", "0"}, {"face.track_gain", "1.5"}}, 0.2)[0] == near(0.75, 1e-5));
    CHECK(edited({{"face.track_neutral", "0"}, {"face.track_head", "0.5"}}, 0.2)[1] == near(0.2, 1e-5));
    CHECK(edited({{"face.track_smoothing", "100"}}, 0.2)[0] ==
          near(0.2 + 0.4 / (1 + 2 * std::exp(-0.5) + 2 * std::exp(-2)), 1e-5));
}

TEST_CASE("face: a damaged track is read or refused, and never gives a weight out of range") {
    const std::array<std::string, 4> sound{"0.00\tX\n0.25\tA\n0.50\tE\n1.00\tX\n", "MohoSwitch1\n1 rest\n7 MBP\n13 O\n",
                                           "Timecode,BlendShapeCount,JawOpen\n1:0:0:29.0,1,0\n1:0:1:00.0,1,0.2\n",
                                           "frame, timestamp, success, AU12_r\n1, 0.0, 1, 2\n2, 0.1, 1, 4\n"};
    CHECK(rc::check([&](unsigned seed) {
        std::mt19937 dice(seed);
        for (std::string text : sound) {
            for (int i = 0; i < 2; ++i) text[dice() % text.size()] = "09e-,;:\"\n\t X"[dice() % 12];
            (void)errorOf([&] {
                const FaceTrack track = parseFaceTrack(text, "a.txt", std::nullopt);
                const UnitWeights units = speechAt(track.cues, 0.3, 0.04).units +
                                          CaptureBinding(track, {}, false).pose(track.weightsAt(0.05)).units;
                RC_ASSERT((units >= 0 && units <= 1.0001F).all());
            });
        }
    }));
}

DATA_TEST_CASE("face: the real takes hold what their source says") {
    const FaceTrack rom = readFaceTrack(data("face/livelinkface_rom_30s.csv"), std::nullopt);
    CHECK(rom.times.size() == 900);
    CHECK(rom.duration == near(29.996, 1e-4));
    CHECK(rom.times[290] - rom.times[289] == near(2.0 / 30, 0.02));
    const FaceTrack story = readFaceTrack(data("face/rhubarb_story.json"), std::nullopt);
    CHECK(story.cues.size() == 1989 + 1);  // and the rest at its end
    CHECK(story.duration == 356.57);
    CHECK(readFaceTrack(data("face/rhubarb_word_quoted_numbers.json"), std::nullopt).duration == 1.06);
}

DATA_TEST_CASE("face: the lips close on a frame of every P, B and M of the story, whatever the expression") {
    FaceScene face;
    face.track = data("face/rhubarb_story.json");
    for (const char* shapes : {"on", "off"}) {
        for (const Emotion& emotion : emotions()) {
            face.expressions = {{emotion.name, 1}};
            const auto model = faceModel(ictHead(), face, {{"face.shapes", shapes}});
            const std::vector<Cue>& cues = model->face->track()->cues;
            float weakest = 1;
            int closure = 0;
            for (int c = 0; c + 1 < count(cues); ++c) {
                if (!cues[c].viseme->seals) continue;
                closure = 1 + static_cast<int>(std::lround(24 * (cues[c].start + cues[c + 1].start) / 2));
                weakest = std::min(weakest, model->face->poseAt(model->timeOf(closure)).seal);
            }
            CHECK(weakest == near(1, 1e-6));
            CAPTURE(emotion.name);
            CHECK(lipGap(movesIn(*ictHead(), Simulator(model).simulate(closure))) < 0.5e-3);
        }
    }
}

}  // namespace
}  // namespace sinew::test
