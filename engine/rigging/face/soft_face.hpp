/// The parts of a face that hang loose from the skull: the cheeks, the lips and the skin under the chin.
#pragma once

#include "engine/rigging/face/face_landmarks.hpp"
#include "solvers/skin/cloth.hpp"

namespace sinew {

struct SoftFace {
    SoftFace(const Figure& figure, const FaceLandmarks& marks);

    std::vector<int> points;      ///< of the surface: the free ones, and then the held ones around them
    std::vector<float> softness;  ///< by point of the cloth, from 0 to 1
    std::vector<Vec3f> normals;
    TriangleMesh rest;
    Cloth cloth;
    float millimetre;  ///< as in FaceLandmarks
};

}  // namespace sinew
