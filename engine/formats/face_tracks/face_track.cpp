#include "engine/content/face/shape_names.hpp"
#include "engine/core/text.hpp"
#include "engine/formats/face_tracks/track_formats.hpp"

namespace sinew {
namespace {

/// A spreadsheet saves a blank row as its separators.
std::vector<TrackLine> trackLines(std::string_view text) {
    std::vector<TrackLine> lines;
    for (int number = 1; !text.empty(); ++number) {
        const auto end = static_cast<std::size_t>(
            std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin());
        const std::string_view line = trimmed(text.substr(0, end));
        if (line.find_first_not_of(" \t,;\"") != std::string_view::npos) lines.push_back({number, line});
        text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    }
    return lines;
}

}  // namespace

std::vector<float> FaceTrack::weightsAt(double time) const {
    std::vector<float> row(columns.size());
    if (times.empty()) return row;
    const std::size_t next =
        std::min<std::size_t>(std::ranges::upper_bound(times, time) - times.begin(), times.size() - 1);
    const std::size_t last = std::max<std::size_t>(next, 1) - 1;
    const double share = next == last ? 0 : std::clamp((time - times[last]) / (times[next] - times[last]), 0.0, 1.0);
    for (std::size_t c = 0; c < row.size(); ++c)
        row[c] = mix(weights[last * row.size() + c], weights[next * row.size() + c], static_cast<float>(share));
    return row;
}

float FaceTrack::loudnessAt(double time) const {
    const double place = std::clamp(time / duration, 0.0, 1.0) * (count(loudness) - 1);
    const auto before = static_cast<int>(place);
    return mix(loudness[before], loudness[std::min(before + 1, count(loudness) - 1)],
               static_cast<float>(place - before));
}

FaceTrack parseFaceTrack(std::string_view text, const std::string& source, std::optional<double> frameRate) {
    std::optional<FaceTrack> track;
    if (trimmed(text).starts_with('{')) {
        track = parseRhubarbJson(text, source);
    } else {
        const std::vector<TrackLine> lines = trackLines(text);
        track = parseCapture(lines, source, frameRate);
        if (!track) track = parseCueList(lines, source, frameRate);
    }
    if (!track)
        throw Error(
            "{}: is not a face track. Give a recording, Rhubarb TSV or JSON, a Moho .dat, or CSV from Live Link Face, "
            "OpenFace or --face-curves, saved as UTF-8.",
            source);
    if (!track->isCurves && track->duration > kLongestTrack)
        throw Error("{}: lasts over {} hours. Check its times.", source, kLongestTrack / 3600);
    return std::move(*track);
}

FaceTrack readFaceTrack(const Path& path, std::optional<double> frameRate) {
    return parseFaceTrack(readText(path, kMostTrackMegabytes), path.string(), frameRate);
}

bool isSoundFile(const Path& path) {
    return std::ranges::count(split(".wav .wave .bwf .flac .ogg .oga .opus .aif .aiff .mp3", " "), extensionOf(path)) >
           0;
}

std::optional<int> headAngleOf(std::string_view column) {
    const std::string letters = joined(nameWords(column), "");
    for (int angle = 0; angle < count(kHeadColumns); ++angle)
        if (letters == lowerCase(kHeadColumns[angle])) return angle;
    return std::nullopt;
}

bool isFaceTrack(const Path& path) {
    const std::string extension = extensionOf(path);
    if (extension == ".json")
        return lowerCase(readText(path, kMostTrackMegabytes)).find("\"mouthcues\"") != std::string::npos;
    return isSoundFile(path) || extension == ".tsv" || extension == ".csv" || extension == ".dat" ||
           extension == ".txt";
}

}  // namespace sinew
