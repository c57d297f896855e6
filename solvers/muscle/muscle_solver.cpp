#include "solvers/muscle/muscle_solver.hpp"

#include "solvers/muscle/split_step.hpp"

namespace sinew {

/// What one thread needs while it works on a batch.
struct MuscleSolver::Workspace {
    MuscleMaterial material;
    Doubles activation;
    std::vector<BeamNodes> paths;
    std::vector<BeamNode> ownPaths;
    std::vector<BoneAxis> bones;
    Beam beam;
    Membrane membrane;
    std::span<NodeSupport> supports;  ///< of whichever of those two is in use
    BeamSolver beamSolver;
    MembraneSolver membraneSolver;
    std::vector<MuscleSection> pressed;
    std::vector<ContactDisplacement> depths;

    static Workspace& own() {
        thread_local Workspace space;
        return space;
    }
};

namespace {

/// A displaced surface loads its muscle this many times as stiffly as the fascia holds the muscle to its path.
constexpr double kContactOverAttachment = 0.4;
constexpr double kContactLag =
    0.08;  // [s] by which displacements follow their targets; any quicker, and the frame's delay would feed the jiggle
constexpr double kJoltTime = 0.016;  // [s]; smooths away a capture's noise, which each step size aliases differently
constexpr float kCandidateMargin = 0.005F;  // [m]; how far a displaced neighbour may come without being missed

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

void scatterSections(const MuscleBatch& batch, std::span<const MuscleSection> own, std::vector<TubeSection>& sections) {
    for (int s = 0; s < count(own); ++s)
        scatter(own[s], [&](int lane) { return &sections[batch.firstSections[lane] + s]; });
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
        space.activation.set(lane, activation);
    }

    space.material = materialOf(input, batch);
    space.beam.response = space.membrane.response = {
        {parameterOf(input, batch, &MuscleParameters::jiggle), kHardestPull}, kJoltTime / (kJoltTime + input.stepTime)};
    if (const auto* sheet = std::get_if<SheetMuscle>(&batch.tissue)) {
        sheet->pose(space.material, space.paths, space.activation, space.membrane);
        space.supports = space.membrane.supports;
    } else {
        std::get<BeamMuscle>(batch.tissue).pose(space.material, space.paths, space.activation, space.beam);
        space.supports = space.beam.supports;
    }
}

/// Frictionless, and from the step before, so that each muscle solves on its own.
void MuscleSolver::addContactLoads(const MuscleStep& input, int b, Workspace& space) const {
    const BatchState& state = batches_[b];
    for (int s = 0; s < count(state.displacements); ++s) {
        const int node = input.batches[b].nodeOf(s);
        NodeSupport& support = space.supports[node];
        if (support.clamped) continue;
        const Quats turn = support.target.frame * state.dynamics.targets[node].frame.conjugate();
        const Vec3s push = turn * netDisplacement(state.displacements[s], state.unpressed[s]);
        const Vec3s offset = turn * (state.dynamics.nodes[node].position - state.dynamics.targets[node].position);
        const Doubles stiffness = kContactOverAttachment * support.stiffness.translation;
        const Vec3s along = push * (stiffness / (push.squaredNorm() + 1e-6));
        support.contactStiffness = Mat3s::outer(along, push).symmetric();
        support.load.translation += stiffness * push + along * push.dot(offset);
    }
}

void MuscleSolver::updateSections(const MuscleStep& input, int b, Workspace& space) {
    const MuscleBatch& batch = input.batches[b];
    BatchState& state = batches_[b];
    std::visit(
        [&](const auto& kind) {
            kind.shape(space.material, state.dynamics.nodes, space.activation, input.origin, state.unpressed);
        },
        batch.tissue);
    const Doubles size = parameterOf(input, batch, &MuscleParameters::size);
    for (int s = 0; s < batch.sectionCount(); ++s) {
        state.unpressed[s].narrow *= size;
        if (std::holds_alternative<BeamMuscle>(batch.tissue)) state.unpressed[s].wide *= size;
        const int node = batch.nodeOf(s);
        const Vec3s sway = state.dynamics.nodes[node].position - state.dynamics.targets[node].position;
        for (int lane = 0; lane < batch.size; ++lane) {
            shapes_.sways[batch.firstSections[lane] + s] = sway[lane].cast<float>();
            shapes_.sectionActivations[batch.firstSections[lane] + s] = static_cast<float>(space.activation[lane]);
        }
    }
}

void MuscleSolver::applyDisplacements(const MuscleStep& input, int b,
                                      std::span<const ContactDisplacement> displacements,
                                      std::vector<TubeSection>& sections) const {
    std::vector<MuscleSection>& pressed = Workspace::own().pressed;
    pressed.resize(displacements.size());
    pressTubes(input.batches[b].rows, displacements, batches_[b].unpressed, pressed);
    scatterSections(input.batches[b], pressed, sections);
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
    shapes_.sways.resize(sections);
    shapes_.sectionActivations.resize(sections);
    shapes_.activations.resize(input.parameters.size());
    placeBoneCores(input);
    for (int b = 0; b < count(batches_); ++b) {
        Workspace& space = Workspace::own();
        BatchState& state = batches_[b];
        poseBatch(input, b, space);
        state.dynamics = NodeState::onTargets(space.supports, velocity, input.stepTime);
        state.unpressed.resize(space.paths.size());
        state.displacements.assign(space.paths.size(), {0, 0, 0, 0});
        state.targetDisplacements = state.displacements;
        updateSections(input, b, space);
        applyDisplacements(input, b, state.displacements, shapes_.sections);
    }
}

void MuscleSolver::findCandidates(const MuscleStep& input, int b) {
    const MuscleBatch& batch = input.batches[b];
    const std::vector<TubeRange>& tubes = input.contacts.tubes();
    for (int lane = 0; lane < batch.size; ++lane) {
        ContactCandidates& candidates = batches_[b].candidates[lane];
        candidates.size = 0;
        if (input.parameters[batch.members[lane]].contactFirmness == 0) continue;
        const auto first = std::ranges::lower_bound(tubes, batch.members[lane], {}, &TubeRange::owner) - tubes.begin();
        for (int strand = 0; strand < count(batch.paths); ++strand)
            input.contacts.findCandidates(static_cast<int>(first) + strand, shapes_.resolved, boxes_, kCandidateMargin,
                                          candidates);
    }
    std::ranges::fill(batches_[b].targetDisplacements, ContactDisplacement{0, 0, 0, 0});
}

void MuscleSolver::displaceByContacts(const MuscleStep& input, int b) {
    const MuscleBatch& batch = input.batches[b];
    const TubeContacts& contacts = input.contacts;
    std::vector<ContactDisplacement>& depths = Workspace::own().depths;
    depths.assign(batch.sectionCount(), {0, 0, 0, 0});
    for (int lane = 0; lane < batch.size; ++lane) {
        const ContactCandidates& candidates = batches_[b].candidates[lane];
        for (int block = 0; block < blocksFor(candidates.size); ++block) {
            const SectionContacts touches = contacts.touch(candidates, block, shapes_.resolved);
            forEachSet(touches.depth > 0, [&](int k) {
                const int other = contacts.tubes()[candidates.tubes[block * kBlock + k]].owner;
                const double firmness = input.parameters[batch.members[lane]].contactFirmness *
                                        (other < count(input.parameters) ? input.parameters[other].contactFirmness : 1);
                const double depth = touches.depth[k] * firmness * firmness;
                ContactDisplacement& deepest =
                    depths[candidates.sections[block * kBlock + k] - batch.firstSections[lane]];
                const auto deepen = [&](int axis, double along) {
                    Doubles& way = deepest[along < 0 ? axis + 2 : axis];
                    way.set(lane, std::max(way[lane], depth * std::abs(along)));
                };
                deepen(0, touches.alongWide[k]);
                deepen(1, touches.alongNarrow[k]);
            });
        }
    }
    for (int lane = batch.size; lane < kBatch; ++lane)
        for (ContactDisplacement& deepest : depths)
            for (Doubles& way : deepest) way.set(lane, way[lane - 1]);
    relaxDisplacements(batch.rows, depths, batches_[b].targetDisplacements);
}

/// Each frame starts afresh from the unpressed shapes. Displacements that built on the last frame's would chatter
/// wherever two muscles cannot be parted.
void MuscleSolver::resolveContacts(const MuscleStep& input) {
    constexpr int kRounds = 4;
#pragma omp single
    input.contacts.bound(shapes_.resolved, boxes_);
    for (int round = 0; round < kRounds; ++round) {
        parallelForDynamic(count(batches_), [&](int b) {
            if (round == 0) findCandidates(input, b);
            displaceByContacts(input, b);
        });
        parallelForDynamic(count(batches_), [&](int b) {
            applyDisplacements(input, b, batches_[b].targetDisplacements, shapes_.resolved);
        });
    }
}

void MuscleSolver::stepBatch(const MuscleStep& input, int b, bool endsFrame) {
    const MuscleBatch& batch = input.batches[b];
    const NewtonTolerances tolerances{.residual = input.tolerance};
    Workspace& space = Workspace::own();
    BatchState& state = batches_[b];
    poseBatch(input, b, space);
    addContactLoads(input, b, space);
    state.report =
        std::holds_alternative<SheetMuscle>(batch.tissue)
            ? stepOrSplit(space.membraneSolver, space.membrane, input.stencil, input.stepTime, tolerances,
                          state.dynamics)
            : stepOrSplit(space.beamSolver, space.beam, input.stencil, input.stepTime, tolerances, state.dynamics);
    state.dynamics.restrain();
    updateSections(input, b, space);
    const double following = -std::expm1(-input.stepTime / kContactLag);
    for (int s = 0; s < count(state.displacements); ++s)
        for (int way = 0; way < 4; ++way)
            state.displacements[s][way] =
                mix(state.displacements[s][way], state.targetDisplacements[s][way], following);
    applyDisplacements(input, b, state.displacements, shapes_.sections);
    if (endsFrame) scatterSections(batch, state.unpressed, shapes_.resolved);
}

std::optional<MuscleFailure> MuscleSolver::step(const MuscleStep& input, bool endsFrame) {
    placeBoneCores(input);
#pragma omp parallel
    {
        parallelForDynamic(count(batches_), [&](int b) { stepBatch(input, b, endsFrame); });
        if (endsFrame) resolveContacts(input);
    }
    for (int b = 0; b < count(batches_); ++b) {
        const MuscleBatch& batch = input.batches[b];
        const StepReport& report = batches_[b].report;
        if (const int failed = report.failedLane; report.outcome != StepReport::Outcome::Converged)
            return MuscleFailure{batch.members[failed], report.outcome, static_cast<int>(report.solves[failed]),
                                 report.worstResidual[failed]};
        for (int lane = 0; lane < batch.size; ++lane) {
            tally_.solves += static_cast<long>(report.solves[lane]);
            tally_.gmresIterations += static_cast<long>(report.gmresIterations[lane]);
            tally_.worstResidual = std::max(tally_.worstResidual, report.worstResidual[lane]);
        }
    }
    return std::nullopt;
}

}  // namespace sinew
