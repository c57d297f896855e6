/// Speech as a run of visemes, read from a file or made up.
#pragma once

#include "engine/content/face/face_pose.hpp"

namespace sinew {

/// It holds until the next.
struct Cue {
    double start;  ///< [s]
    const Viseme* viseme;
    float stress = 1;
};

/// Cross-fades from cue to cue; before the first the mouth rests. A cue that seals the lips keeps them closed
/// throughout, and for at least `frameTime` [s], so that no closure falls between two frames. `cues` rise in time.
[[nodiscard]] FacePose speechAt(std::span<const Cue> cues, double time, double frameTime);

/// About `seconds` of made-up words, which end at rest. The same seed gives the same words on every machine.
[[nodiscard]] std::vector<Cue> babble(unsigned seed, double syllablesPerSecond, double seconds);

}  // namespace sinew
