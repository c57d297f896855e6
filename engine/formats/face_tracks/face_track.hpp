/// Facial animation from a file: lip-sync cues, or weights from a capture. docs/face.md lists the formats.
#pragma once

#include <memory>

#include "engine/content/face/speech.hpp"
#include "engine/content/sound.hpp"
#include "engine/core/files.hpp"

namespace sinew {

inline constexpr int kMostTrackMegabytes = 500;
inline constexpr double kLongestTrack = 36'000;  ///< [s]

struct SpokenWord {
    std::string text;
    double start;  ///< [s]
    double end;
};

struct FaceTrack {
    double duration = 0;   ///< [s]
    double frameRate = 0;  ///< at which it was read; 0 if its times are in seconds
    std::vector<Cue> cues;
    // Of a recording:
    std::shared_ptr<const Sound> sound;
    std::vector<SpokenWord> words;
    std::vector<float> loudness;  ///< from 0 to 1, evenly spaced over its duration
    // Of a capture:
    bool isCurves = false;  ///< its times are the shot's frames, until they are placed; its weights are not clamped
    std::vector<std::string> columns;   ///< names of shapes, of units as "AU12", or kHeadColumns
    std::vector<double> times;          ///< rising from 0 [s]
    std::vector<float> weights;         ///< a row for each time, from 0 to 1; angles in radians
    std::vector<std::string> warnings;  ///< of rows that were bridged, and of gaps

    /// By column: straight between rows, and level beyond the first and the last.
    [[nodiscard]] std::vector<float> weightsAt(double time) const;
    [[nodiscard]] float loudnessAt(double time) const;
};

/// Tells the format from the contents. `frameRate` is for the formats that do not state theirs.
[[nodiscard]] FaceTrack parseFaceTrack(std::string_view text, const std::string& source,
                                       std::optional<double> frameRate);
[[nodiscard]] FaceTrack readFaceTrack(const Path& path, std::optional<double> frameRate);

[[nodiscard]] bool isSoundFile(const Path& path);
/// Which of kHeadColumns a column is.
[[nodiscard]] std::optional<int> headAngleOf(std::string_view column);

/// Whether a file that the user opens is a track, and not a scene, a character or a clip.
[[nodiscard]] bool isFaceTrack(const Path& path);

}  // namespace sinew
