/// How well a simulated frame keeps its promises. These read frames only, and share no state with the solver.
#pragma once

#include "engine/rigging/body.hpp"
#include "engine/runtime/frame.hpp"
#include "solvers/geometry/tube_penetration.hpp"

namespace sinew {

/// Depths, in bins of 0.1 mm.
class DepthTally {
public:
    void add(float depth, int muscle, int frame);
    /// The depth that `share` of the samples stay within [m].
    [[nodiscard]] double percentile(double share) const;

    long samples = 0;
    float worst = 0;  ///< [m]
    int worstMuscle = -1;
    int worstFrame = 0;

private:
    std::array<long, 1000> bins_{};
};

/// Samples eight points around every section of every muscle. A sample's penetration is its depth in any other muscle
/// or long bone, beyond the deepest that the two overlapped at rest.
class PenetrationGauge {
public:
    explicit PenetrationGauge(const Body& body);
    void measure(const Model& model, const Frame& frame, DepthTally& tally) const;

private:
    const Body& body_;
    TubePenetration sampler_;
};

}  // namespace sinew
