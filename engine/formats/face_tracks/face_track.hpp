/// Facial animation from a file: lip-sync cues, or weights from a capture. docs/face.md lists the formats.
#pragma once

#include "engine/content/face/speech.hpp"
#include "engine/core/files.hpp"

namespace sinew {

inline constexpr int kMostTrackMegabytes = 500;
inline constexpr double kLongestTrack = 36'000;  ///< [s]

struct FaceTrack {
    double duration = 0;   ///< [s]
    double frameRate = 0;  ///< at which it was read; 0 if its times are in seconds
    std::vector<Cue> cues;
    // Of a capture:
    std::vector<std::string> columns;   ///< names of shapes, or of units as "AU12"
    std::vector<double> times;          ///< rising from 0 [s]
    std::vector<float> weights;         ///< a row for each time, from 0 to 1
    std::vector<std::string> warnings;  ///< of rows that were bridged, and of gaps

    /// By column: straight between rows, and level beyond the first and the last.
    [[nodiscard]] std::vector<float> weightsAt(double time) const;
};

/// Tells the format from the contents. `frameRate` is for the formats that do not state theirs.
[[nodiscard]] FaceTrack parseFaceTrack(std::string_view text, const std::string& source,
                                       std::optional<double> frameRate);
[[nodiscard]] FaceTrack readFaceTrack(const Path& path, std::optional<double> frameRate);

/// Whether a file that the user opens is a track, and not a scene, a character or a clip.
[[nodiscard]] bool isFaceTrack(const Path& path);

}  // namespace sinew
