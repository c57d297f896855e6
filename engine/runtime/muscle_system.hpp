/// The muscles' stage of a step: fires each muscle, and hands the pose to the solver. The skin reads the result and
/// never pushes back.
#pragma once

#include "engine/runtime/posing.hpp"
#include "solvers/muscle/muscle_solver.hpp"

namespace sinew {

class MuscleSystem {
public:
    /// Puts every muscle on its path, travelling at `velocity` [m/s].
    void reset(const Model& model, const StepPose& pose, const Vec3& velocity);
    /// Throws an Error that names the muscle and `frame` if a solve fails. Contacts are found when it `endsFrame`.
    void step(const Model& model, const StepPose& pose, int frame, bool endsFrame);

    [[nodiscard]] const MuscleShapes& shapes() const { return solver_.shapes(); }
    [[nodiscard]] const SolverTally& tally() const { return solver_.tally(); }

private:
    /// One muscle's response to the motion.
    struct ActivationState {
        double excitation = 0;
        double automatic = 0;  ///< the activation that follows it
    };

    [[nodiscard]] double activate(const Model& model, const StepPose& pose, int muscle,
                                  std::span<const BeamNode> paths);
    /// Valid until the next call.
    [[nodiscard]] MuscleStep solverInput(const Model& model, const StepPose& pose);

    FiringState firing_;
    std::vector<ActivationState> activationStates_;
    std::vector<MuscleParameters> parameters_;
    std::vector<TubeSection> boneCores_;
    MuscleSolver solver_;
};

}  // namespace sinew
