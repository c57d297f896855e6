/// The readers behind parseFaceTrack().
#pragma once

#include "engine/core/error.hpp"
#include "engine/formats/face_tracks/face_track.hpp"

namespace sinew {

struct TrackLine {
    int number;
    std::string_view text;  ///< trimmed, and not blank
};

[[nodiscard]] FaceTrack parseRhubarbJson(std::string_view text, const std::string& source);

/// Rhubarb TSV or Moho: a time or a frame, then a mouth's name. Nothing if no line is of that form.
[[nodiscard]] std::optional<FaceTrack> parseCueList(std::span<const TrackLine> lines, const std::string& source,
                                                    std::optional<double> frameRate);

/// Live Link Face, OpenFace or curves by frame. Nothing if no line is the header of one.
[[nodiscard]] std::optional<FaceTrack> parseCapture(std::span<const TrackLine> lines, const std::string& source,
                                                    std::optional<double> frameRate);

}  // namespace sinew
