/// The state of all muscles, and its step. The skin reads it and never pushes back.
#pragma once

#include "engine/runtime/posing.hpp"
#include "solvers/muscle/tube_press.hpp"

namespace sinew {

inline constexpr double kHardestPull = 13;  ///< of the Jiggle of muscle and fat [m/s^2]

struct MuscleShapes {
    std::vector<TubeSection> sections;  ///< the muscles', then the bones' cores; relative to the step's origin
    std::vector<TubeSection> resolved;  ///< the same at a frame's end, with all of that frame's yielding
    std::vector<Vec4f> sways;           ///< by muscle section: its offset from its path [m], and its activation
    std::vector<float> activations;     ///< by muscle
};

struct SolverTally {
    long solves = 0;
    long gmresIterations = 0;
    double worstResidual = 0;
};

class MuscleSystem {
public:
    /// Puts every muscle on its path, travelling at `velocity` [m/s].
    void reset(const Model& model, const StepPose& pose, const Vec3& velocity);
    /// Throws an Error that names the muscle and `frame` if a solve fails. Contacts are found when it `endsFrame`.
    void step(const Model& model, const StepPose& pose, int frame, bool endsFrame);

    [[nodiscard]] const MuscleShapes& shapes() const { return shapes_; }
    [[nodiscard]] const SolverTally& tally() const { return tally_; }

private:
    /// One muscle's response to the motion.
    struct ActivationState {
        double excitation = 0;
        double automatic = 0;  ///< the activation that follows it
    };
    /// One batch.
    struct BatchState {
        NodeState state;
        std::vector<MuscleSection> unpressed;
        std::vector<ContactDisplacement> wanted;         ///< at the last frame
        std::vector<ContactDisplacement> displacements;  ///< following those smoothly
        std::array<ContactCandidates, kBatch> candidates;
        StepReport report;
    };
    struct Workspace;

    [[nodiscard]] double activate(const Model& model, const StepPose& pose, int muscle,
                                  std::span<const BeamNode> paths);
    void prepare(const Model& model, const StepPose& pose, int batch, Workspace& space);
    void addContactLoads(const Model& model, int batch, Workspace& space) const;
    void shape(const Model& model, const StepPose& pose, int batch, Workspace& space);
    void press(const Model& model, int batch, std::span<const ContactDisplacement> displacements,
               std::vector<TubeSection>& sections) const;
    void stepBatch(const Model& model, const StepPose& pose, int batch, bool endsFrame);
    void resolveContacts(const Model& model);
    void findCandidates(const Model& model, int batch);
    void displaceByContacts(const Model& model, int batch);
    void placeBones(const Model& model, const StepPose& pose);

    std::vector<ActivationState> activationStates_;
    std::vector<BatchState> batches_;
    MuscleShapes shapes_;
    TubeBoxes boxes_;
    SolverTally tally_;
};

}  // namespace sinew
