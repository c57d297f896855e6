#include "tests/engine/face/faces.hpp"

namespace sinew::test {
namespace {

Performance stillFace(const Assignments& settings = {}) {
    Scene scene;
    for (const auto& [key, value] : settings) scene.actor().set(key, value);
    return {scene.actor().settings(), 1.0 / 24, neutralUnits()};
}

bool isSame(const UnitWeights& a, const UnitWeights& b) { return (a - b).abs().maxCoeff() < 1e-6F; }

TEST_CASE("face: an emotion takes its nearest variant, and near neutral its first") {
    for (const Emotion& emotion : emotions()) {
        CHECK(emotion.variants.size() >= (emotion.name == "neutral" ? 1 : 3));
        CHECK(isSame(nearestVariant(emotion, 0.5F, neutralUnits() + 0.05F), 0.5F * emotion.variants[0]));
        for (const UnitWeights& variant : emotion.variants)
            CHECK(isSame(nearestVariant(emotion, 1, 0.98F * variant), variant));
    }
    Performance face = stillFace();
    face.showExpression(0, emotionNamed("fear"), 1, 0, 1);
    face.showExpression(0, emotionNamed("surprise"), 1, 0, 1);
    const auto distance = [&](const UnitWeights& to) { return (to - face.expressionAt(1)).matrix().norm(); };
    for (const UnitWeights& variant : emotionNamed("surprise").variants)
        CHECK(distance(face.expressionAt(2)) <= distance(variant));
}

TEST_CASE("face: an expression eases with no slope at its ends, holds, and the next waits its turn") {
    Performance face = stillFace();
    face.showExpression(1, emotionNamed("happiness"), 0.5, 2, 0.8);
    face.showExpression(1.2, emotionNamed("neutral"), 1, 0, 1);
    const auto smile = [&](double time) { return weightOf(face.expressionAt(time), "12"); };
    const float full = 0.8F * weightOf(emotionNamed("happiness").variants[0], "12");
    CHECK(smile(1) == 0);
    CHECK(smile(1.001) / 0.001 < 0.02);
    CHECK(smile(1.25) == near(full / 2, 1e-5));
    CHECK((full - smile(1.499)) / 0.001 < 0.02);
    CHECK(smile(3.5) == full);
    CHECK(face.spans()[1].start == 3.5);
    CHECK(smile(4) == near(full / 2, 1e-5));
    CHECK(smile(4.5) == 0);
}

TEST_CASE("face: a stop eases out from where the face is, at once, and drops the queue") {
    Performance face = stillFace();
    face.showExpression(0, emotionNamed("happiness"), 1, 5, 1);
    face.showExpression(0.1, emotionNamed("anger"), 1, 5, 1);
    const UnitWeights halfway = face.expressionAt(0.5);
    face.stopExpression(0.5, 1);
    face.showExpression(0.6, emotionNamed("fear"), 1, 0, 1);
    CHECK(isSame(face.expressionAt(0.5), halfway));
    CHECK(isSame(face.expressionAt(1), halfway / 2));
    CHECK(face.expressionAt(1.5).isZero(0));
    CHECK(face.spans()[1].dropped);
    CHECK(isSame(face.expressionAt(20), emotionNamed("fear").variants[0]));
}

TEST_CASE("face: made-up speech repeats, runs at its rate, eases out and never jumps") {
    const auto speaking = [](const char* seed) {
        Performance face = stillFace({{"face.seed", seed}});
        face.startSpeaking(1, 0.3);
        face.stopSpeaking(130, 0.5);
        return face;
    };
    const Performance face = speaking("1");
    CHECK(face.speechAt(1).units.isZero(0));
    CHECK(face.speechAt(130.5).units.isZero(0));
    CHECK(isSame(face.speechAt(2.5).units, speaking("1").speechAt(2.5).units));
    CHECK(!isSame(face.speechAt(2.5).units, speaking("2").speechAt(2.5).units));
    float step = 0;
    for (int i = 0; i < 66'000; ++i)
        step = std::max(step, (face.speechAt(0.002 * i).units - face.speechAt(0.002 * (i + 1)).units).abs().maxCoeff());
    CHECK(step < 0.06);  // the steepest fade, 1.5 / 60 ms, gives 0.05

    double spoken = 0;
    int sounds = 0;
    const std::vector<Cue> cues = babble(1, 4, 100);
    for (int c = 0; c + 1 < count(cues); ++c) {
        if (cues[c].viseme->name == "sil") continue;
        spoken += cues[c + 1].start - cues[c].start;
        ++sounds;
    }
    CHECK(sounds / 2.0 / spoken == near(4, 0.1));
}

TEST_CASE("face: it blinks as often as asked") {
    const Performance face = stillFace({{"face.blinks", "20"}});
    const auto isShut = [&](int frame) { return weightOf(face.expressionAt(frame / 24.0), "45") == 1; };
    int blinks = 0;
    for (int frame = 1; frame < 24 * 60; ++frame) blinks += isShut(frame) && !isShut(frame - 1) ? 1 : 0;
    CHECK(blinks == 20);
}

DATA_TEST_CASE("face: a scrub gives the very frames of a replay, with speech over the expression") {
    FaceScene face;
    face.clips = {{FaceClip::Action::StartSpeaking, 5},
                  {FaceClip::Action::ShowExpression, 3, 0.4, "sadness"},
                  {FaceClip::Action::StopSpeaking, 49, 0.5}};
    for (const char* shapes : {"on", "off"}) {
        const auto model = faceModel(ictHead(), face, {{"face.shapes", shapes}});
        CHECK(model->shot().last == 49 + 12 + 24);
        const std::vector<Frame> frames = play(model, 40);
        for (const int number : {33, 8, 40}) CHECK(Simulator(model).simulate(number).skin == frames[number - 1].skin);
        const FacePose pose = model->face->poseAt(1.5);
        CHECK(pose.speaking == 1);
        CHECK(weightOf(pose.units, "1") == weightOf(emotionNamed("sadness").variants[0], "1"));
    }
}

}  // namespace
}  // namespace sinew::test
