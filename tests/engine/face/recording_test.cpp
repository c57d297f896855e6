#include "engine/animation/face/lip_sync.hpp"
#include "engine/animation/face/script.hpp"
#include "engine/formats/sound_reader.hpp"
#include "tests/engine/face/faces.hpp"

namespace sinew::test {
namespace {

const std::string kArcticLine = "He turned sharply, and faced Gregson across the table.";
const std::string kLibrivoxLine =
    "Had he married a more a amiable woman, he might have been made still more respectable than he was.";

std::vector<double> closuresIn(const FaceTrack& track) {
    std::vector<double> starts;
    for (const Cue& cue : track.cues)
        if (cue.viseme->seals) starts.push_back(cue.start);
    return starts;
}

double farthestClosure(const FaceTrack& track, std::span<const double> labels) {
    double farthest = 0;
    for (const double label : labels) {
        double nearest = 1;
        for (const double start : closuresIn(track)) nearest = std::min(nearest, std::abs(start - label));
        farthest = std::max(farthest, nearest);
    }
    return farthest;
}

Path writeWav(const Scratch& folder, const std::vector<std::int16_t>& samples) {
    const auto size = static_cast<std::uint32_t>(2 * samples.size());
    const std::array<std::uint32_t, 11> header{0x46464952, 36 + size, 0x45564157, 0x20746d66, 16,  0x10001,
                                               16'000,     32'000,    0x100002,   0x61746164, size};
    return folder.write("made.wav", std::string(reinterpret_cast<const char*>(header.data()), sizeof header) +
                                        std::string(reinterpret_cast<const char*>(samples.data()), size));
}

TEST_CASE("face: a script is read as people type it") {
    CHECK(joined(scriptWords("1\r\n00:00:01,000 --> 00:00:02,000\r\n[softly] \u201cDon\u2019t\u2014'Zo\u00eb' has 215 "
                             "(sighs) well-made CAF\u00c9S!"),
                 " ") == "don't zoe has two hundred fifteen well made cafes");
    CHECK(guessedPhones("bloopshame") == "B L UW P SH AA M");
}

TEST_CASE("face: a sound of the tongue leaves the lips to its neighbours, which lead the voice") {
    const auto cue = [](double start, const char* name) { return Cue{start, &visemeNamed(name)}; };
    const std::vector cues{cue(-1, "sil"), cue(0.3, "ou"),  cue(0.42, "DD"), cue(0.48, "ou"),
                           cue(0.6, "PP"), cue(0.63, "aa"), cue(0.8, "sil")};
    const auto at = [&](double time) { return coarticulatedAt(cues, time, 1.0 / 24); };
    CHECK(weightOf(at(0.42).units, "viseme_ou") > 0.7);
    CHECK(weightOf(at(0.27).units, "viseme_ou") > 0.5);
    CHECK(inActionUnits(at(0.05).units, {}).isZero(0));
    CHECK(inActionUnits(at(1).units, {}).isZero(0));
    for (int phase = 0; phase < 10; ++phase) {
        float seal = 0;
        for (int frame = 0; frame < 24; ++frame) seal = std::max(seal, at((frame + phase / 10.0) / 24).seal);
        CHECK(seal == 1);
    }
    float step = 0;
    for (int ms = 0; ms < 1000; ++ms)
        step = std::max(step, (at(1e-3 * ms).units - at(1e-3 * (ms + 1)).units).abs().maxCoeff());
    CHECK(step < 0.04);
}

DATA_TEST_CASE("face: both recordings close the lips within 40 ms of their labels, and play on four heads") {
    const Scratch folder;
    const std::array arctic{0.815, 2.68};
    const std::array librivox{0.54, 1.03, 1.61, 1.82, 2.23, 2.73, 3.19, 3.35, 4.09, 4.48, 4.78};
    for (const auto& [name, line, labels] :
         {std::tuple{"arctic_a0009.wav", kArcticLine, std::span<const double>(arctic)},
          std::tuple{"librivox_0920.wav", kLibrivoxLine, std::span<const double>(librivox)}}) {
        FaceScene face;
        face.track = data("speech") / name;
        const FaceTrack recognised = loadFaceTrack(face.track, {}, std::nullopt);
        CHECK(farthestClosure(recognised, labels) <= 0.04);
        face.script = folder.write("line.txt", line);
        for (const Path& head : fourHeads()) {
            CAPTURE(head);
            const BareFace speaker(head, face);
            const FaceTrack& track = *speaker.face->track();
            CHECK(track.warnings.empty());
            CHECK(track.words.size() == scriptWords(line).size());
            CHECK(closuresIn(track).size() == labels.size());
            CHECK(farthestClosure(track, labels) <= 0.04);
            float widest = 0;
            for (const SpokenWord& word : track.words)
                widest = std::max(widest, speaker.gapAt((word.start + word.end) / 2));
            CHECK(widest > 0.006);
            for (const double label : labels) CHECK(speaker.gapAt(label + 0.02) < 0.5e-3);
            CHECK(speaker.gapAt(-0.2) == 0);
        }
    }
}

DATA_TEST_CASE("face: a script runs on over a pause, the jaw follows loudness, and a wrong script is named") {
    const Scratch folder;
    std::vector<std::int16_t> samples = readSound(data("speech/arctic_a0009.wav")).samples;
    const std::size_t length = samples.size();
    samples.resize(80'000);
    for (std::size_t i = 0; i < length; ++i) samples.push_back(static_cast<std::int16_t>(samples[i] / 3));
    FaceScene face;
    face.track = writeWav(folder, samples);
    face.script = folder.write("line.txt", kArcticLine + "\nHe turned sharply, and faced Greggsunn across the table.");
    const BareFace speaker(data("head/ict_head.glb"), face);
    CHECK_MENTIONS(speaker.warnings, "the dictionary lacks \"greggsunn\"");
    CHECK(farthestClosure(*speaker.face->track(), std::array{0.815, 2.68, 5.815, 7.68}) <= 0.04);
    CHECK(speaker.gapAt(4) == 0);
    CHECK(weightOf(speaker.face->poseAt(7.19).units, "26") < 0.7 * weightOf(speaker.face->poseAt(2.19).units, "26"));

    const FaceTrack wrong =
        loadFaceTrack(data("speech/arctic_a0009.wav"), folder.write("other.txt", kLibrivoxLine), std::nullopt);
    CHECK_MENTIONS(wrong.warnings.at(0), "other.txt: does not fit the recording");
    CHECK(farthestClosure(wrong, std::array{0.815, 2.68}) <= 0.04);
}

TEST_CASE("face: silence, hiss and music keep the mouth closed, with a note") {
    const Scratch folder;
    Dice dice(1);
    const auto chords = [](double time) {
        double sum = 0;
        for (const int note : {0, 4, 7})
            for (const int overtone : {1, 2, 3})
                sum += std::sin(2 * kPi * 220 * overtone *
                                std::exp2((note + 5 * static_cast<int>(2.5 * time) % 12) / 12.0) * time) /
                       overtone;
        return sum * std::exp(-4 * std::fmod(time, 0.4)) / 6;
    };
    for (const std::function<double(double)>& wave : std::vector<std::function<double(double)>>{
             [](double) { return 0.0; }, [&](double) { return dice.number(); }, chords}) {
        std::vector<std::int16_t> samples(24'000);
        for (int i = 0; i < count(samples); ++i) samples[i] = static_cast<std::int16_t>(1e4 * wave(i / 16e3));
        const FaceTrack track = loadFaceTrack(writeWav(folder, samples), {}, std::nullopt);
        CHECK(track.cues.size() == 1);
        CHECK(track.duration == 1.5);
        CHECK_MENTIONS(track.warnings.at(0), "the mouth stays closed");
    }
    CHECK_MENTIONS(errorOf([&] { (void)readSound(writeWav(folder, {})); }), "holds no sound");
    CHECK_MENTIONS(errorOf([&] { (void)readSound(folder.write("text.wav", "not sound")); }),
                   "text.wav: cannot be read as sound");
}

}  // namespace
}  // namespace sinew::test
