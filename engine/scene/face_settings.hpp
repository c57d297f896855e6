#pragma once

#include "engine/scene/param.hpp"

namespace sinew {

/// The face's settings, in SI.
struct FaceSettings {
    double faceLength, blinkRate;
    double speechStrength, speechRate;
    int speechSeed;
    double trackRate, trackDelay, trackStart, trackEnd;
    double trackGain, trackSmoothing, trackNeutral, trackHead;
    double faceJiggle;
    double lipWidth, lipOpening, lipCorners, lipPucker;
    double falloffReach;
    bool faceShapes, trackMirror, protectsEyes, makesUpUnits, lipsPress;
};

[[nodiscard]] std::span<const Param<FaceSettings>> faceParams();

}  // namespace sinew
