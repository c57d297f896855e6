/// The state of all muscles, and its step. The skin reads it and never pushes back.
#pragma once

#include "engine/sim/posing.hpp"
#include "solvers/tube_press.hpp"

namespace sinew {

inline constexpr double kHardestPull = 13;  ///< of the Jiggle of muscle and fat [m/s^2]

struct MuscleShapes {
    std::vector<TubeSection> sections;  ///< the muscles', then the bones' cores; relative to the step's origin
    std::vector<TubeSection> parted;    ///< the same at a frame's end, with all of that frame's yielding
    std::vector<Vec3f> sways;           ///< by muscle section: its offset from its path [m]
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
    struct Live {
        NodeState state;
        double automatic = 0;  ///< the activation that follows the motion
        double excitation = 0;
        double activation = 0;
        std::vector<BeamNode> paths;
        std::vector<TubeSection> unpressed;
        std::vector<Yield> wanted;  ///< at the last frame
        std::vector<Yield> yields;  ///< following those smoothly
        Beam beam;
        Membrane membrane;
        StepReport report;

        [[nodiscard]] std::vector<NodeSupport>& supports() {
            return membrane.supports.empty() ? beam.supports : membrane.supports;
        }
    };
    void prepare(const Model& model, const StepPose& pose, int muscle);
    void addContactLoads(const Model& model, int muscle);
    void shape(const Model& model, const StepPose& pose, int muscle);
    void press(const Model& model, int muscle, std::span<const Yield> yields, std::vector<TubeSection>& sections) const;
    void part(const Model& model);
    void yieldToContacts(const Model& model, int muscle, std::vector<SectionContact>& contacts);
    void placeBones(const Model& model, const StepPose& pose);
    void findCandidates(const Model& model);

    std::vector<Live> muscles_;
    MuscleShapes shapes_;
    std::vector<std::vector<ContactCandidate>> candidates_;  ///< by section
    SolverTally tally_;
};

}  // namespace sinew
