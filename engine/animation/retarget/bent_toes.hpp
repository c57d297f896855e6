#pragma once

#include "engine/content/character.hpp"
#include "engine/content/humanoid.hpp"

namespace sinew {

/// Many captures do not measure the toes. Left straight, they would dig into the floor at each push-off, and standing
/// the figure on them would make it hop.
class BentToes {
public:
    /// The toes bend up as far as it takes to clear a floor at `floorHeight` [m]. They stay level under a higher one.
    BentToes(const Character& character, const Tetrapod& humanoid, double floorHeight);

    void apply(int frame, Pose& pose) const;

private:
    struct Toes {
        int joint;
        Vec3 forward;          ///< level, in the bind pose
        double length = 1e-9;  ///< [m]
        double depth = 0;      ///< from the joint down to the sole [m]
    };

    Skeleton skeleton_;
    std::vector<Toes> toes_;
    double floorHeight_;
};

}  // namespace sinew
