/// A muscle ready to simulate.
#pragma once

#include "engine/rigging/anatomy/muscle_layout.hpp"
#include "engine/rigging/skinning/skinning.hpp"

namespace sinew {

struct Muscle : RestMuscle {
    Muscle(const Figure& figure, MuscleLayout layout);

    std::string name;
    Vec2 aponeurosis;            ///< as MuscleLayout has it
    std::vector<float> profile;  ///< likewise

    /// [m^3]
    [[nodiscard]] double restVolume() const { return restVolume_; }

private:
    double restVolume_ = 0;
};

}  // namespace sinew
