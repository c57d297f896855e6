/// The face's recording, as it lies in the shot.
#pragma once

#include <cstdint>

#include "engine/runtime/model.hpp"

namespace sinew {

struct Sound;

/// Null without a recording.
[[nodiscard]] const Sound* soundOf(const Model& model);

/// `length` samples from the shot's `time` [s], at the recording's rate; silence where it does not play.
[[nodiscard]] std::vector<std::int16_t> soundFrom(const Model& model, double time, std::size_t length);

}  // namespace sinew
