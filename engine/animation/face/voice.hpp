/// What a recording's samples say without a recogniser: how loud it is, where it pauses, and whether it could be
/// speech.
#pragma once

#include "engine/animation/face/recogniser.hpp"
#include "engine/content/sound.hpp"

namespace sinew {

/// From its first frame to past its last, in frames of kSpeechFrame.
struct Utterance {
    int start;
    int end;
};

class Voice {
public:
    explicit Voice(const Sound& sound);

    /// Those that are not silent, cut at pauses and short enough to be recognised at once.
    [[nodiscard]] std::vector<Utterance> utterances() const;
    [[nodiscard]] Recogniser::Samples samplesOf(const Utterance& utterance) const;
    [[nodiscard]] bool isAudible(int frame) const;
    /// The median likeness of its spectrum to itself 80 ms later, from 0 to 1. Speech, whose pitch and formants never
    /// rest, has 0.5 to 0.65; noise has 0.8, and held notes 0.9 or more.
    [[nodiscard]] float steadiness(const Utterance& utterance) const;
    /// By frame, smoothed: from 0 for a murmur to 1 for the recording's stressed vowels.
    [[nodiscard]] std::vector<float> loudness() const;

private:
    std::vector<std::int16_t> samples_;  ///< at kSpeechRate, and at a usual level
    std::vector<float> levels_;          ///< by frame [dB of the file's full scale]
    float loud_ = 0;                     ///< the level of its stressed vowels
};

}  // namespace sinew
