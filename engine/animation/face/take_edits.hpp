/// What the face.track_ settings do to a track.
#pragma once

#include "engine/formats/face_tracks/face_track.hpp"
#include "engine/scene/scene.hpp"

namespace sinew {

/// `track` with its curves placed in the shot, its cues trimmed, and its weights calibrated, smoothed and scaled. Its
/// times stay its own.
[[nodiscard]] FaceTrack editedTake(FaceTrack track, const Scene& scene, const FaceSettings& settings);

}  // namespace sinew
