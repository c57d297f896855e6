/// WAV, FLAC, Ogg, AIFF and MP3, through libsndfile.
#pragma once

#include "engine/content/sound.hpp"
#include "engine/core/files.hpp"

namespace sinew {

inline constexpr int kLongestSoundMinutes = 30;

/// Mixes its channels.
[[nodiscard]] Sound readSound(const Path& path);

/// From -1 to 1, at `rate` [Hz].
[[nodiscard]] std::vector<float> resampled(const Sound& sound, int rate);

}  // namespace sinew
