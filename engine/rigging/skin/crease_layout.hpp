/// Where a figure's skin can fold against itself, and which points lie on each side.
#pragma once

#include "engine/rigging/skin/skin_rig.hpp"

namespace sinew {

struct Crease {
    struct Member {
        int point;
        float side;  ///< 1 on the side of `above`, else -1
        float gap;   ///< that it keeps from the other side [m]
    };
    int below;  ///< the joints that carry the two sides
    int above;
    Rigid frame;                  ///< at rest; its plane Z = 0 lies between the sides, and its origin near the joint
    Vec3 axis;                    ///< of the bone above
    Vec3 hinge;                   ///< about which it closes; zero if it may close by any motion
    double onset;                 ///< the turn at which it starts to act [rad]
    bool joinsSiblings;           ///< limbs that lie side by side, which meet only while they point the same way
    std::vector<Member> members;  ///< in rising order
};

[[nodiscard]] std::vector<Crease> findCreases(const Figure& figure, const SkinRig& rig);

}  // namespace sinew
