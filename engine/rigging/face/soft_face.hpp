/// The parts of a face that hang loose from the skull: the cheeks, the lips and the skin under the chin.
#pragma once

#include "engine/rigging/face/face_landmarks.hpp"
#include "solvers/skin/cheeks.hpp"

namespace sinew {

struct SoftFace : CheekSheet {
    SoftFace(const Figure& figure, const FaceLandmarks& marks);

    std::vector<int> points;  ///< of the surface: the free ones, and then the held ones around them
};

}  // namespace sinew
