/// Cues from a recording.
#pragma once

#include "engine/formats/face_tracks/face_track.hpp"

namespace sinew {

/// Any track, a recording among them. `script` may be empty, and `frameRate` is as parseFaceTrack() takes it.
[[nodiscard]] FaceTrack loadFaceTrack(const Path& path, const Path& script, std::optional<double> frameRate);

}  // namespace sinew
