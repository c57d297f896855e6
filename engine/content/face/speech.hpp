/// Speech as a run of visemes, read from a file or made up.
#pragma once

#include "engine/content/face/face_pose.hpp"

namespace sinew {

inline constexpr double kLipLead = 0.03;  ///< over a recorded voice [s]

/// It holds until the next.
struct Cue {
    double start;  ///< [s]
    const Viseme* viseme;
    float stress = 1;
};

/// Cross-fades from cue to cue; before the first the mouth rests. A cue that seals the lips keeps them closed
/// throughout, and for at least `frameTime` [s], so that no closure falls between two frames. `cues` rise in time.
[[nodiscard]] FacePose speechAt(std::span<const Cue> cues, double time, double frameTime);

/// Likewise for cues that are the sounds of a recording, from one rest to another. They blend by their dominance (Cohen
/// and Massaro 1993), so that a sound of the tongue leaves the lips to its neighbours, and the lips lead the voice.
[[nodiscard]] FacePose coarticulatedAt(std::span<const Cue> cues, double time, double frameTime);

/// About `seconds` of made-up words, which end at rest. The same seed gives the same words on every machine.
[[nodiscard]] std::vector<Cue> babble(unsigned seed, double syllablesPerSecond, double seconds);

}  // namespace sinew
