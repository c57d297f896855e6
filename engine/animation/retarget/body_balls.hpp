/// A figure's build as balls inscribed in its skin, for finding an arm inside the trunk or a thigh.
#pragma once

#include "engine/rigging/figure/figure.hpp"

namespace sinew {

struct BodyBall {
    Vec3 centre;    ///< in the bind pose [m]
    double radius;  ///< [m]
    std::vector<Influence> weights;
    bool isBelowElbow;
};

struct BodyBalls {
    /// Of a complete humanoid. The balls come within about 5 mm of an adult's skin.
    explicit BodyBalls(const Figure& figure);

    std::vector<BodyBall> trunk;                ///< with the thighs
    std::array<std::vector<BodyBall>, 2> arms;  ///< by Side, with the hands
};

}  // namespace sinew
