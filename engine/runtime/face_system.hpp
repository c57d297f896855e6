/// The face's stage of a step: its soft parts, as a cloth that shakes and slides on the skull.
///
/// The cloth lies in the bind pose and feels only the head's acceleration, so a head at rest keeps its shapes exactly.
#pragma once

#include "engine/runtime/posing.hpp"
#include "solvers/skin/cheeks.hpp"

namespace sinew {

struct SoftFace;

class FaceSystem {
public:
    void reset() { *this = {}; }
    void step(const Model& model, const StepPose& pose);

    /// Adds how far the skin has been shaken, by surface point in the bind pose.
    void addDeltas(const Model& model, std::span<Vec3f> moves) const;

private:
    int stepsTaken_ = 0;
    std::array<Rigid, 2> earlier_;          ///< the head at the last step, and at the one before
    std::optional<CheekSolver> cheeks_;     ///< empty until the head first accelerates
    std::shared_ptr<const SoftFace> soft_;  ///< that it is the state of
};

}  // namespace sinew
