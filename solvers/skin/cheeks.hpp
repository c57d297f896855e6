#pragma once

#include "solvers/skin/cloth.hpp"

namespace sinew {

/// The soft parts of a face as a cloth on the skull, in the bind pose. Its free points come first.
struct CheekSheet {
    std::vector<float> softness;  ///< by point, from 0 to 1
    std::vector<Vec3f> normals;
    TriangleMesh rest;
    Cloth cloth;
    float millimetre;  ///< of an adult's face [m]
};

/// That cloth, shaken by the head's acceleration.
class CheekSolver {
public:
    explicit CheekSolver(const CheekSheet& sheet);

    /// A point feels `load` plus `gradient` times its place [m/s^2].
    void step(const CheekSheet& sheet, const Vec3f& load, const Mat3f& gradient, const RateStencil& stencil);
    [[nodiscard]] Vec3f offsetOf(int point) const { return state_[point / kBlock].offset[point % kBlock]; }

private:
    std::vector<ClothAnchor> anchors_;
    ClothState state_;
    ClothSolver solver_;
};

}  // namespace sinew
