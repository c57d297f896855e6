#pragma once

#include "engine/scene/param.hpp"

namespace sinew {

/// The face's settings, in SI.
struct FaceSettings {
    double faceLength, blinkRate;
    double speechStrength, speechRate;
    int speechSeed;
    double trackRate, trackDelay;
    double lipWidth, lipOpening, lipCorners, lipPucker;
    double falloffReach;
    bool faceShapes, trackMirror, protectsEyes;
};

[[nodiscard]] std::span<const Param<FaceSettings>> faceParams();

}  // namespace sinew
