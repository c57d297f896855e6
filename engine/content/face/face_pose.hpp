#pragma once

#include "engine/content/face/facs.hpp"

namespace sinew {

/// What a face, or one layer of its animation, does at one time.
struct FacePose {
    UnitWeights units = neutralUnits();
    std::vector<float> shapes;  ///< weights that a capture gives the rig's own shapes; by shape, or empty
    float speaking = 0;         ///< from 0 to 1: how far speech has taken over the mouth
    float seal = 0;             ///< 1 while the lips are closed for a P, B or M
};

}  // namespace sinew
