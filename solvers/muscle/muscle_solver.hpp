/// The state of all of a body's muscles, and its step: drape each path over the bones, solve each beam or sheet about
/// its path, couple the beams, and part the surfaces that touch. Inside, muscles are stepped four at a time.
#pragma once

#include <optional>

#include "solvers/muscle/coupled_beams.hpp"
#include "solvers/muscle/envelope.hpp"
#include "solvers/muscle/muscle_parting.hpp"

namespace sinew {

inline constexpr double kHardestPull = 13;  ///< of the Jiggle of a muscle within its fascia [m/s^2]

/// Of one muscle. MuscleMaterial describes all but the last three.
struct MuscleParameters {
    double youngsModulus, crossFibreRatio, tendonRatio, stiffening, tendonStiffening;
    double dampingRatio, tone, contraction, bulge, volumeGain;
    bool inflates;
    double jiggle;           ///< the share of its path's acceleration that it feels
    double size;             ///< a factor on its thickness
    double contactFirmness;  ///< from 0, which touches nothing, to 1
};

/// All that one step reads.
struct MuscleStep {
    std::span<const MuscleBatch> batches;
    const TubeContacts& contacts;  ///< the muscles' strands, then the bones' cores
    const Envelope& envelope;
    std::span<const MuscleParameters> parameters;  ///< by muscle

    const DualQuaternions& deformJoints;
    std::span<const Vec3> joints;
    EnvelopePose skin;
    Vec3 origin;                             ///< travels with the body; float positions are relative to it
    std::span<const TubeSection> boneCores;  ///< posed
    /// A muscle's activation, from 0 to 1, given its strands' paths. Called once a step for each, from any thread.
    std::function<double(int muscle, std::span<const BeamNode> paths)> activationOf;

    double stepTime;  ///< [s]
    RateStencil stencil;
    double tolerance;  ///< the most |b - A x| / |b| that the coupled solve may leave
};

struct MuscleShapes {
    std::vector<TubeSection> sections;      ///< the muscles', then the bones' cores; relative to the step's origin
    std::vector<TubeSection> resolved;      ///< the same at a frame's end, parted by that frame's own contacts
    std::vector<Vec3f> sways;               ///< by muscle section: its offset from its path [m]
    std::vector<float> sectionActivations;  ///< by muscle section
    std::vector<float> activations;         ///< by muscle
};

struct SolverTally {
    long solves = 0;  ///< of one muscle alone
    long gmresIterations = 0;
    double worstResidual = 0;
};

struct MuscleFailure {
    int muscle;
    int newtonIterations;            ///< of its own solve
    std::optional<double> residual;  ///< if it was the coupled solve that failed
};

class MuscleSolver {
public:
    /// Puts every muscle on its path, travelling at `velocity` [m/s].
    void reset(const MuscleStep& input, const Vec3& velocity);
    /// Returns the first solve that failed, if any did. Contacts are found when the step `endsFrame`.
    [[nodiscard]] std::optional<MuscleFailure> step(const MuscleStep& input, bool endsFrame);

    [[nodiscard]] const MuscleShapes& shapes() const { return shapes_; }
    [[nodiscard]] const SolverTally& tally() const { return tally_; }

private:
    struct BatchState {
        NodeState dynamics;
        std::vector<ContactDisplacement> displacements;  ///< smoothly following those that parted the last frame
        std::vector<Doubles> holds;                      ///< by section, on the way to `holds_`
        Doubles activation;
        StepReport report;
    };
    struct Workspace;
    struct Coupling;

    void poseBatch(const MuscleStep& input, int batch, Workspace& space);
    void addContactLoads(const MuscleStep& input, int batch, Workspace& space, std::vector<BeamLink>& links) const;
    void addFasciaLoads(const MuscleStep& input, int batch, Workspace& space, std::vector<BeamLink>& links) const;
    void updateSections(const MuscleStep& input, int batch);
    void solveAlone(const MuscleStep& input, int batch, Coupling& coupling);
    void finishBatch(const MuscleStep& input, int batch, const Coupling& coupling, bool endsFrame);
    void steadyResolved(const MuscleStep& input, int batch);
    void placeBoneCores(const MuscleStep& input);

    std::vector<BatchState> batches_;
    std::vector<PartedBatch> parted_;
    MuscleShapes shapes_;
    /// By section: how stiffly a neighbour can pull on it [N/m]. 0 unless it is a free node of a beam.
    std::vector<double> holds_;
    TubeBoxes boxes_;
    SolverTally tally_;
};

}  // namespace sinew
