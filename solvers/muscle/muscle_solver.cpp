#include "solvers/muscle/muscle_solver.hpp"

#include "solvers/muscle/split_step.hpp"

namespace sinew {

/// What one thread needs while it works on a batch.
struct MuscleSolver::Workspace {
    std::vector<BeamNodes> paths;
    std::vector<BeamNode> ownPaths;
    std::vector<BoneAxis> bones;
    Beam beam;
    Membrane membrane;
    std::span<NodeSupport> supports;  ///< of whichever of those two is in use
    BeamSolver beamSolver;
    MembraneSolver membraneSolver;

    static Workspace& own() {
        thread_local Workspace space;
        return space;
    }
};

/// What the coupled solve needs within one step.
struct MuscleSolver::Coupling {
    std::vector<CoupledBatch> batches;
    std::vector<Vec3> moves;  ///< by section
};

namespace {

/// A neighbour loads a muscle, by contact or through the fascia between them, this many times as stiffly as the deep
/// fascia holds the muscle to its path.
constexpr double kContactOverAttachment = 0.4;
constexpr double kContactLag =
    0.08;  // [s] by which displacements follow their targets; any quicker, and the frame's delay would feed the jiggle
constexpr double kJoltTime = 0.016;  // [s]; smooths away a capture's noise, which each step size aliases differently

template <class Value>
Doubles parameterOf(const MuscleStep& input, const MuscleBatch& batch, Value MuscleParameters::*member) {
    return Doubles::of([&](int lane) { return input.parameters[batch.members[lane]].*member; });
}

MuscleMaterial materialOf(const MuscleStep& input, const MuscleBatch& batch) {
    using P = MuscleParameters;
    const auto of = [&](auto member) { return parameterOf(input, batch, member); };
    return {.youngsModulus = of(&P::youngsModulus),
            .crossFibreRatio = of(&P::crossFibreRatio),
            .tendonRatio = of(&P::tendonRatio),
            .stiffening = of(&P::stiffening),
            .tendonStiffening = of(&P::tendonStiffening),
            .dampingRatio = of(&P::dampingRatio),
            .tone = of(&P::tone),
            .contraction = of(&P::contraction),
            .bulge = of(&P::bulge),
            .volumeGain = of(&P::volumeGain),
            .inflates = of(&P::inflates) != 0};
}

}  // namespace

void MuscleSolver::poseBatch(const MuscleStep& input, int b, Workspace& space) {
    const MuscleBatch& batch = input.batches[b];
    space.paths.resize(batch.sectionCount());
    for (int strand = 0; strand < count(batch.paths); ++strand) {
        const auto limitAt = [&](int node, const Vec3s& position) {
            return input.envelope.limit(batch.firstSections, strand * batch.rows + node, input.skin, position);
        };
        batch.drape(strand, input.deformJoints, input.joints, std::cref(limitAt), space.bones,
                    std::span(space.paths).subspan(std::size_t(strand) * batch.rows, batch.rows));
    }

    space.ownPaths.resize(space.paths.size());
    double activation = 0;
    for (int lane = 0; lane < kBatch; ++lane) {
        if (lane < batch.size) {
            for (int s = 0; s < count(space.paths); ++s) space.ownPaths[s].position = space.paths[s].position[lane];
            activation = input.activationOf(batch.members[lane], space.ownPaths);
            shapes_.activations[batch.members[lane]] = static_cast<float>(activation);
        }
        batches_[b].activation.set(lane, activation);
    }

    const MuscleMaterial material = materialOf(input, batch);
    space.beam.response = space.membrane.response = {
        {parameterOf(input, batch, &MuscleParameters::jiggle), kHardestPull}, kJoltTime / (kJoltTime + input.stepTime)};
    if (const auto* sheet = std::get_if<SheetMuscle>(&batch.tissue)) {
        sheet->pose(material, space.paths, batches_[b].activation, space.membrane);
        space.supports = space.membrane.supports;
    } else {
        std::get<BeamMuscle>(batch.tissue).pose(material, space.paths, batches_[b].activation, space.beam);
        space.supports = space.beam.supports;
    }
}

/// Frictionless. A beam that presses on a beam is linked to it; sheets and bones press as they did a step before.
void MuscleSolver::addContactLoads(const MuscleStep& input, int b, Workspace& space,
                                   std::vector<BeamLink>& links) const {
    const bool isBeam = std::holds_alternative<BeamMuscle>(input.batches[b].tissue);
    const BatchState& state = batches_[b];
    for (int s = 0; s < count(state.displacements); ++s) {
        const int node = input.batches[b].nodeOf(s);
        NodeSupport& support = space.supports[node];
        if (support.clamped) continue;
        const Quats turn = support.target.frame * state.dynamics.targets[node].frame.conjugate();
        const Vec3s push = turn * netDisplacement(state.displacements[s], parted_[b].unpressed[s]);
        const Vec3s offset = turn * (state.dynamics.nodes[node].position - state.dynamics.targets[node].position);
        const Doubles stiffness = kContactOverAttachment * support.stiffness.translation;
        const Vec3s along = push * (stiffness / (push.squaredNorm() + 1e-6));
        support.contactStiffness = Mat3s::outer(along, push).symmetric();
        support.load.translation += stiffness * push + along * push.dot(offset);
        for (int lane = 0; isBeam && lane < kBatch; ++lane)
            if (const int other = parted_[b].pressedBy[s][lane]; other >= 0 && holds_[other] > 0)
                links.push_back({s - 1, lane, other, 0,
                                 push[lane] * std::sqrt(stiffness[lane] / (push[lane].squaredNorm() + 1e-6))});
    }
}

/// The sheets of fascia between neighbouring beams resist any difference in their sways.
void MuscleSolver::addFasciaLoads(const MuscleStep& input, int b, Workspace& space,
                                  std::vector<BeamLink>& links) const {
    const MuscleBatch& batch = input.batches[b];
    for (int s = 1; s + 1 < batch.rows; ++s) {
        Doubles ties = 0;
        Vec3s pulls = Vec3s::Zero();
        for (int lane = 0; lane < kBatch; ++lane) {
            const int own = batch.firstSections[lane] + s;
            Vec3 pull = Vec3::Zero();
            for (const int other : input.contacts.neighboursOf(own)) {
                const double tie = std::min(holds_[own], holds_[other]);
                if (tie == 0) continue;
                ties.set(lane, ties[lane] + tie);
                pull += tie * shapes_.sways[other].cast<double>();
                links.push_back({s - 1, lane, other, tie, Vec3::Zero()});
            }
            pulls.set(lane, pull);
        }
        space.supports[s].contactStiffness.addToDiagonal(ties);
        space.supports[s].load.translation += pulls;
    }
}

void MuscleSolver::updateSections(const MuscleStep& input, int b) {
    const MuscleBatch& batch = input.batches[b];
    BatchState& state = batches_[b];
    std::visit(
        [&](const auto& kind) {
            kind.shape(materialOf(input, batch), state.dynamics.nodes, state.activation, input.origin,
                       parted_[b].unpressed);
        },
        batch.tissue);
    const Doubles size = parameterOf(input, batch, &MuscleParameters::size);
    for (int s = 0; s < batch.sectionCount(); ++s) {
        parted_[b].unpressed[s].narrow *= size;
        if (std::holds_alternative<BeamMuscle>(batch.tissue)) parted_[b].unpressed[s].wide *= size;
        const int node = batch.nodeOf(s);
        const Vec3s sway = state.dynamics.nodes[node].position - state.dynamics.targets[node].position;
        for (int lane = 0; lane < batch.size; ++lane) {
            shapes_.sways[batch.firstSections[lane] + s] = sway[lane].cast<float>();
            shapes_.sectionActivations[batch.firstSections[lane] + s] = static_cast<float>(state.activation[lane]);
            holds_[batch.firstSections[lane] + s] = state.holds[s][lane];
        }
    }
}

void MuscleSolver::placeBoneCores(const MuscleStep& input) {
    for (std::vector<TubeSection>* sections : {&shapes_.sections, &shapes_.resolved}) {
        sections->resize(shapes_.sways.size());
        sections->insert(sections->end(), input.boneCores.begin(), input.boneCores.end());
    }
}

void MuscleSolver::reset(const MuscleStep& input, const Vec3& velocity) {
    int sections = 0;
    for (const MuscleBatch& batch : input.batches) sections += batch.size * batch.sectionCount();
    batches_.assign(input.batches.size(), {});
    parted_.clear();
    shapes_.sways.resize(sections);
    shapes_.sectionActivations.resize(sections);
    shapes_.activations.resize(input.parameters.size());
    placeBoneCores(input);
    holds_.assign(shapes_.sections.size(), 0);
    for (int b = 0; b < count(batches_); ++b) {
        Workspace& space = Workspace::own();
        BatchState& state = batches_[b];
        poseBatch(input, b, space);
        state.dynamics = NodeState::onTargets(space.supports, velocity, input.stepTime);
        parted_.emplace_back(count(space.paths));
        state.displacements.assign(space.paths.size(), {0, 0, 0, 0});
        state.holds.assign(space.paths.size(), 0);
        updateSections(input, b);
        scatterPressed(input.batches[b], parted_[b].unpressed, state.displacements, shapes_.sections);
    }
}

void MuscleSolver::solveAlone(const MuscleStep& input, int b, Coupling& coupling) {
    const MuscleBatch& batch = input.batches[b];
    Workspace& space = Workspace::own();
    BatchState& state = batches_[b];
    CoupledBatch& coupled = coupling.batches[b];
    coupled.links.clear();
    coupled.corrections.clear();
    poseBatch(input, b, space);
    addContactLoads(input, b, space, coupled.links);
    if (std::holds_alternative<SheetMuscle>(batch.tissue)) {
        state.report =
            stepOrSplit(space.membraneSolver, space.membrane, input.stencil, input.stepTime, {}, state.dynamics);
        return;
    }
    addFasciaLoads(input, b, space, coupled.links);
    state.report = stepOrSplit(space.beamSolver, space.beam, input.stencil, input.stepTime, {}, state.dynamics);
    space.beamSolver.swapFactor(coupled.factor);
    coupled.corrections.resize(batch.rows - 2);
    const Doubles firmness = kContactOverAttachment * parameterOf(input, batch, &MuscleParameters::contactFirmness);
    for (int lane = 0; lane < kBatch; ++lane) coupled.firstNodes[lane] = batch.firstSections[lane] + 1;
    for (int s = 1; s + 1 < batch.rows; ++s) {
        state.holds[s] = firmness * space.supports[s].stiffness.translation;
        const Vec3s sway = state.dynamics.nodes[s].position - state.dynamics.targets[s].position;
        for (int lane = 0; lane < batch.size; ++lane) {
            const int section = batch.firstSections[lane] + s;
            coupling.moves[section] = sway[lane] - shapes_.sways[section].cast<double>();
        }
    }
}

void MuscleSolver::finishBatch(const MuscleStep& input, int b, const Coupling& coupling, bool endsFrame) {
    const MuscleBatch& batch = input.batches[b];
    BatchState& state = batches_[b];
    for (int node = 1; const Vec6s& move : coupling.batches[b].corrections)
        state.dynamics.correct(node++, move, input.stencil);
    state.dynamics.restrain();
    updateSections(input, b);
    const double following = -std::expm1(-input.stepTime / kContactLag);
    for (int s = 0; s < count(state.displacements); ++s)
        for (int way = 0; way < 4; ++way)
            state.displacements[s][way] = mix(state.displacements[s][way], parted_[b].displacements[s][way], following);
    scatterPressed(input.batches[b], parted_[b].unpressed, state.displacements, shapes_.sections);
    if (endsFrame) scatterSections(batch, parted_[b].unpressed, shapes_.resolved);
}

/// Parting starts afresh in each frame, and jumps where a section crosses another's axis. So what is shown runs only a
/// little ahead of the displacements that are simulated.
void MuscleSolver::steadyResolved(const MuscleStep& input, int b) {
    constexpr double kMostLead = 0.002;  // [m]
    thread_local std::vector<ContactDisplacement> shown;
    shown = parted_[b].displacements;
    for (int s = 0; const ContactDisplacement& simulated : batches_[b].displacements) {
        for (int way = 0; way < 4; ++way)
            shown[s][way] = clamp(shown[s][way], simulated[way] - kMostLead, simulated[way] + kMostLead);
        ++s;
    }
    scatterPressed(input.batches[b], parted_[b].unpressed, shown, shapes_.resolved);
}

std::optional<MuscleFailure> MuscleSolver::step(const MuscleStep& input, bool endsFrame) {
    thread_local Coupling ownCoupling;
    Coupling& coupling = ownCoupling;  // this thread's, for the others too
    coupling.batches.resize(batches_.size());
    coupling.moves.resize(holds_.size());
    placeBoneCores(input);
#pragma omp parallel
    parallelForDynamic(count(batches_), [&](int b) { solveAlone(input, b, coupling); });
    for (int b = 0; b < count(batches_); ++b) {
        const MuscleBatch& batch = input.batches[b];
        const StepReport& report = batches_[b].report;
        if (const int failed = report.failedLane; report.outcome != StepReport::Outcome::Converged)
            return MuscleFailure{batch.members[failed], static_cast<int>(report.solves[failed]), {}};
        for (int lane = 0; lane < batch.size; ++lane) tally_.solves += static_cast<long>(report.solves[lane]);
    }

    const CoupledSolve solve = solveCoupled(coupling.batches, coupling.moves, input.tolerance);
    if (!(solve.residual <= input.tolerance))
        return MuscleFailure{input.batches[solve.worstBatch].members[solve.worstLane], 0, solve.residual};
    tally_.gmresIterations += solve.iterations;
    tally_.worstResidual = std::max(tally_.worstResidual, solve.residual);
    MuscleTouch touch{input.batches, input.contacts, {}};
    for (const MuscleParameters& own : input.parameters) touch.firmness.push_back(own.contactFirmness);
#pragma omp parallel
    {
        parallelForDynamic(count(batches_), [&](int b) { finishBatch(input, b, coupling, endsFrame); });
        if (endsFrame) {
            partBatches(touch, parted_, boxes_, shapes_.resolved);
            parallelForDynamic(count(batches_), [&](int b) { steadyResolved(input, b); });
        }
    }
    return std::nullopt;
}

}  // namespace sinew
