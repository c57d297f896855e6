/// Where a figure's head and eyeballs are, found from its skeleton and its geometry.
#pragma once

#include "engine/rigging/figure/figure.hpp"

namespace sinew {

struct Eyeball {
    Vec3f centre;
    float radius = 0;
    std::vector<int> points;  ///< of every piece that turns with it
};

/// In the bind pose.
struct Head {
    explicit Head(const Figure& figure);

    /// From the crown to the chin, without the shoulders of a bust.
    [[nodiscard]] Box3f face() const;

    int joint = -1;                    ///< that carries it, if there is a skeleton
    Quatf facing = Quatf::Identity();  ///< X is its left, Y up and Z forward
    Box3f bounds;                      ///< on a head alone, the whole model's
    std::vector<Eyeball> eyes;         ///< by Side, or none
    /// The points of each small separate piece in it, other than the eyes: teeth, gums, a tongue, lashes.
    std::vector<std::vector<int>> pieces;
};

/// The way that a figure faces in its bind pose.
[[nodiscard]] Quat bindFacing(const Figure& figure);

}  // namespace sinew
