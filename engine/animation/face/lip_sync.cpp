#include "engine/animation/face/lip_sync.hpp"

#include "engine/animation/face/script.hpp"
#include "engine/animation/face/voice.hpp"
#include "engine/core/error.hpp"
#include "engine/core/text.hpp"
#include "engine/formats/sound_reader.hpp"

namespace sinew {
namespace {

using Segments = std::vector<Recogniser::Segment>;

/// Works through a recording's utterances in their order, and through its script with them.
class LipSync {
public:
    LipSync(const Sound& sound, std::vector<std::string> script) : voice_(sound), script_(std::move(script)) {
        track.cues.push_back({-1, &visemes().front()});
        track.loudness = voice_.loudness();
        std::vector<Utterance> spoken;
        for (const Utterance& utterance : voice_.utterances()) {
            if (isSpeech(utterance))
                spoken.push_back(utterance);
            else
                wordless += kSpeechFrame * (utterance.end - utterance.start);
        }
        for (const Utterance& utterance : spoken) {
            const std::optional<Segments> scripted = followScript(utterance, &utterance == &spoken.back());
            const Segments words = scripted ? *scripted : recogniser().recognise(voice_.samplesOf(utterance));
            constexpr float kLeastShare = 0.4F;
            if (scripted || shareInWords(utterance, words) > kLeastShare)
                addWords(utterance, words);
            else
                wordless += kSpeechFrame * (utterance.end - utterance.start);
        }
    }

    FaceTrack track;
    double wordless = 0;                 ///< of what can be heard [s]
    std::optional<double> lostScriptAt;  ///< [s]
    std::vector<std::string> guessed;    ///< words that the dictionary lacks

private:
    Recogniser& recogniser() { return recogniser_ ? *recogniser_ : recogniser_.emplace(); }

    [[nodiscard]] float shareInWords(const Utterance& utterance, const Segments& words) const {
        const auto audible = [&](int start, int end) {
            float frames = 0;
            for (int frame = start; frame < end; ++frame) frames += voice_.isAudible(utterance.start + frame) ? 1 : 0;
            return frames;
        };
        float inWords = 0;
        for (const Recogniser::Segment& word : words) inWords += audible(word.start, word.end);
        return inWords / std::max(audible(0, utterance.end - utterance.start), 1.0F);
    }

    /// A recogniser hears words in music too, but few and long ones.
    [[nodiscard]] bool isSpeech(const Utterance& utterance) {
        constexpr float kSpeechLike = 0.72F;
        constexpr float kMusicLike = 0.93F;
        constexpr double kLongestWord = 0.7;  // on average [s]
        const float steadiness = voice_.steadiness(utterance);
        if (steadiness < kSpeechLike || steadiness > kMusicLike) return steadiness < kSpeechLike;
        const Segments words = recogniser().recognise(voice_.samplesOf(utterance));
        return shareInWords(utterance, words) > 0.8F &&
               kSpeechFrame * (words.back().end - words.front().start) < kLongestWord * count(words);
    }

    /// Almost any words can be forced onto speech, so some of them must also be heard without the script.
    [[nodiscard]] bool soundsLike(const Utterance& utterance, const Segments& words) {
        constexpr int kFewestJudged = 5;
        if (count(words) < kFewestJudged) return true;
        const Segments heard = recogniser().recognise(voice_.samplesOf(utterance));
        const auto spelling = [](const Recogniser::Segment& word) { return word.name.substr(0, word.name.find('(')); };
        return 4 * std::ranges::count_if(words,
                                         [&](const Recogniser::Segment& word) {
                                             return std::ranges::count(heard, spelling(word), spelling) > 0;
                                         }) >=
               count(words);
    }

    /// Nothing without a script, or once it has stopped fitting.
    [[nodiscard]] std::optional<Segments> followScript(const Utterance& utterance, bool isLast) {
        constexpr int kShortestWord = 10;  // on average [frames]
        constexpr float kLeastShare = 0.75F;
        if (script_.empty() || lostScriptAt) return std::nullopt;
        const int left = count(script_) - said_;
        const std::span<const std::string> next =
            std::span(script_).subspan(said_, std::min(left, (utterance.end - utterance.start) / kShortestWord));
        for (const std::string& word : next) {
            if (!recogniser().phonesOf(word).empty()) continue;
            recogniser().addWord(word, guessedPhones(word));
            guessed.push_back(word);
        }
        std::optional<Segments> words;
        if (!next.empty() && isLast) words = recogniser().alignWords(voice_.samplesOf(utterance), next, false);
        if (!next.empty() && !words) words = recogniser().alignWords(voice_.samplesOf(utterance), next, true);
        if (words && shareInWords(utterance, *words) > kLeastShare && soundsLike(utterance, *words)) {
            said_ += count(*words);
            return words;
        }
        // A breath or a knock is no part of the script, and does not lose its place.
        constexpr double kLongestNoise = 1.2;  // with its margins [s]
        if (kSpeechFrame * (utterance.end - utterance.start) < kLongestNoise && (said_ > 0 || !isLast))
            return Segments();
        lostScriptAt = kSpeechFrame * utterance.start;
        return std::nullopt;
    }

    void addWords(const Utterance& utterance, const Segments& words) {
        if (words.empty()) return;
        Segments phones;  // spread evenly over their words, until they are aligned
        std::vector<std::string> names;
        for (const auto& [word, start, end] : words) {
            track.words.push_back({word.substr(0, word.find('(')), kSpeechFrame * (utterance.start + start),
                                   kSpeechFrame * (utterance.start + end)});
            const std::string spelt = recogniser().phonesOf(word);
            const std::vector<std::string_view> own = split(spelt, " ");
            const auto at = [&, first = start, length = end - start](int p) { return first + length * p / count(own); };
            for (int p = 0; p < count(own); ++p) phones.push_back({names.emplace_back(own[p]), at(p), at(p + 1)});
        }
        phones = recogniser().alignPhones(voice_.samplesOf(utterance), names).value_or(phones);
        for (int p = 0; p < count(phones); ++p) {
            constexpr int kShortestRest = 15;  // [frames]
            const bool restsAfter = p + 1 == count(phones) || phones[p + 1].start - phones[p].end >= kShortestRest;
            // A short silence is the closure of the stop that follows it.
            if (!restsAfter && std::string_view("P B T D K G").find(phones[p + 1].name) != std::string_view::npos)
                phones[p + 1].start = phones[p].end;
            addPhone(phones[p].name, kSpeechFrame * (utterance.start + phones[p].start),
                     kSpeechFrame * (utterance.start + phones[p].end));
            if (restsAfter)
                track.cues.push_back({kSpeechFrame * (utterance.start + phones[p].end), &visemes().front()});
        }
    }

    void addPhone(const std::string& phone, double start, double end) {
        constexpr double kGlide = 0.6;  // of a diphthong's length, at which its second vowel starts
        const MouthSet& cmu = mouthSets().back();
        start = std::max(start, track.cues.back().start);
        track.cues.push_back({start, cmu.at(lowerCase(phone))});
        if (phone.size() == 2 && phone != "IY" && phone != "UW" && (phone[1] == 'Y' || phone[1] == 'W'))
            track.cues.push_back({std::max(start, mix(start, end, kGlide)), cmu.at(lowerCase(phone.substr(1)))});
    }

    Voice voice_;
    std::vector<std::string> script_;
    int said_ = 0;  ///< of its words
    std::optional<Recogniser> recogniser_;
};

std::vector<std::string> readScript(const Path& path) {
    if (path.empty()) return {};
    const std::string text = readText(path, 1);
    std::vector<std::string> words = scriptWords(text);
    if (words.empty() || text.find('\0') != std::string::npos)
        throw Error("{}: holds no words that can be read. Give the line in English, as plain text in UTF-8.",
                    path.string());
    return words;
}

}  // namespace

FaceTrack loadFaceTrack(const Path& path, const Path& script, std::optional<double> frameRate) {
    if (!isSoundFile(path)) return readFaceTrack(path, frameRate);
    std::vector<std::string> words = readScript(script);
    const auto sound = std::make_shared<const Sound>(readSound(path));
    LipSync sync(*sound, std::move(words));
    FaceTrack track = std::move(sync.track);
    track.sound = sound;
    track.duration = sound->duration();
    const auto warn = [&](const Path& file, const std::string& text) {
        track.warnings.push_back(file.string() + ": " + text);
    };
    if (track.words.empty())
        warn(path, fmt::format("{}, so the mouth stays closed.",
                               sync.wordless > 0 ? "no speech was heard in it" : "is silent, with no speech"));
    else if (sync.wordless > 2)
        warn(path, fmt::format("{:.0f} seconds of its sound are not speech, and the mouth stays closed there.",
                               sync.wordless));
    if (sync.lostScriptAt)
        warn(script,
             fmt::format("does not fit the recording from {:.1f} s on, so the words are recognised there. Check it.",
                         *sync.lostScriptAt));
    else if (!sync.guessed.empty())
        warn(script, fmt::format("the dictionary lacks \"{}\", so the spelling gives the sounds.",
                                 excerpt(joined(sync.guessed, ", "))));
    return track;
}

}  // namespace sinew
