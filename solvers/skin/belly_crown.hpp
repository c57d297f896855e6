/// The fascia presses a slack belly flat, and a firm one less. So a muscle that works stands proud of its tendons and
/// of idle neighbours, as a mass.
#pragma once

#include "solvers/muscle/rest_muscle.hpp"

namespace sinew {

class BellyCrown {
public:
    /// `size` is against an adult human.
    BellyCrown(const RestMuscle& muscle, float size);

    /// Lifts the muscle's own part of `sections` off its bed. `firmness` is 1 at full effort.
    void raise(float firmness, std::span<TubeSection> sections) const;

private:
    int firstSection_;
    Vec2f up_;                    ///< along a section's wide and narrow axes, times the figure's size
    std::vector<float> heights_;  ///< by section [adult m]
};

}  // namespace sinew
