#include "engine/core/json_document.hpp"
#include "engine/core/text.hpp"
#include "engine/formats/face_tracks/track_formats.hpp"

namespace sinew {
namespace {

constexpr double kMohoRate = 24;
constexpr int kMostTitleLines = 20;

struct NamedCue {
    double start;
    std::string name;
    std::string place;
};

/// Without the digit that marks a CMU vowel's stress.
std::string mouthKey(std::string_view name) { return lowerCase(name.substr(0, name.find_last_not_of("012") + 1)); }

/// "E" is one mouth to Rhubarb and another to Preston Blair, so the whole file decides which set it uses.
FaceTrack trackOfCues(const std::vector<NamedCue>& named) {
    const MouthSet& set = *std::ranges::max_element(mouthSets(), {}, [&](const MouthSet& each) {
        return std::ranges::count_if(named, [&](const NamedCue& cue) { return each.contains(mouthKey(cue.name)); });
    });
    FaceTrack track;
    for (const NamedCue& cue : named) {
        auto mouth = set.find(mouthKey(cue.name));
        // Papagayo writes "rest" for Rhubarb's X.
        if (mouth == set.end() && mouthKey(cue.name) == "rest") mouth = set.find("x");
        if (mouth == set.end()) {
            std::vector<std::string> names;
            for (const auto& [name, viseme] : set) names.push_back(name);
            throw Error("{}: \"{}\" is not a mouth of the set that this file uses. Give one of {}.", cue.place,
                        excerpt(cue.name), joined(names, ", "));
        }
        if (!track.cues.empty() && cue.start < track.cues.back().start)
            throw Error("{}: this cue starts before the one above it. Put the cues in order.", cue.place);
        if (!track.cues.empty() && cue.start == track.cues.back().start) track.cues.pop_back();
        track.cues.push_back({cue.start, mouth->second});
    }
    track.duration = std::max(track.cues.back().start, 0.0);
    return track;
}

JsonValue memberInAnyCase(const JsonValue& json, const std::string& key) {
    for (const JsonValue& member : json.members())
        if (lowerCase(member.key()) == lowerCase(key)) return member;
    json.fail(fmt::format("\"{}\" is missing. Give a file that Rhubarb Lip Sync wrote.", key));
}

double cueSeconds(const JsonValue& json) {
    const std::optional<double> seconds = parseNumber(trimmed(json.textOrNumber()));
    if (!seconds || *seconds < 0) json.fail("give a time in seconds, from 0.");
    return *seconds;
}

/// The name is the last word. What stands before it may hold a decimal comma.
std::optional<NamedCue> cueOnLine(const TrackLine& line, const std::string& source) {
    constexpr std::string_view kBetween = " \t,;\"";
    const std::vector<std::string_view> words = split(line.text, kBetween);
    if (words.size() < 2 || words.size() > 3 || parseNumber(words.back())) return std::nullopt;
    const std::string_view lastDigits = words[words.size() - 2];
    const std::optional<double> time = parseNumber({words[0].data(), lastDigits.data() + lastDigits.size()});
    if (!time) return std::nullopt;
    return NamedCue{*time, std::string(words.back()), fmt::format("{}:{}", source, line.number)};
}

/// Unlike a title, it has a mouth's name alone or in a column of its own.
bool isDamagedCue(std::string_view text) {
    const std::vector<std::string_view> cells = split(text, "\t,;\"");
    const std::string key = mouthKey(trimmed(cells.back()));
    return std::ranges::any_of(mouthSets(), [&](const MouthSet& set) { return set.contains(key); });
}

}  // namespace

FaceTrack parseRhubarbJson(std::string_view text, const std::string& source) {
    const JsonDocument document(text, source);
    const JsonValue cues = memberInAnyCase(document.root(), "mouthCues");
    std::vector<NamedCue> named;
    for (const JsonValue& cue : cues.elements()) {
        const double start = cueSeconds(memberInAnyCase(cue, "start"));
        const double end = cueSeconds(memberInAnyCase(cue, "end"));
        if (end < start) cue.fail("this cue ends before it starts. Check its times.");
        if (!named.empty() && named.back().start > start) named.pop_back();  // the rest after an overlapping cue
        named.push_back({start, std::string(trimmed(memberInAnyCase(cue, "value").text())), cue.place()});
        named.push_back({end, "X", cue.place()});
    }
    if (named.empty()) cues.fail("holds no cues. Check the sound that Rhubarb was given.");
    return trackOfCues(named);
}

std::optional<FaceTrack> parseCueList(std::span<const TrackLine> lines, const std::string& source,
                                      std::optional<double> frameRate) {
    bool countsFrames = extensionOf(source) == ".dat";
    std::vector<NamedCue> named;
    for (int titles = 0; const TrackLine& line : lines) {
        if (std::optional<NamedCue> cue = cueOnLine(line, source)) {
            if (countsFrames) cue->start = (cue->start - 1) / frameRate.value_or(kMohoRate);
            named.push_back(std::move(*cue));
        } else if (!named.empty() || isDamagedCue(line.text)) {
            throw Error("{}:{}: \"{}\" is not a cue. Give a {}, then a mouth's name.", source, line.number,
                        excerpt(line.text), countsFrames ? "frame" : "time in seconds");
        } else if (++titles > kMostTitleLines) {
            break;
        } else {
            countsFrames |= lowerCase(line.text).find("mohoswitch") != std::string::npos;
        }
    }
    if (named.empty()) return std::nullopt;
    FaceTrack track = trackOfCues(named);
    track.frameRate = countsFrames ? frameRate.value_or(kMohoRate) : 0;
    return track;
}

}  // namespace sinew
