#include "engine/runtime/muscle_system.hpp"

namespace sinew {

/// What one thread needs while it works on a batch.
struct MuscleSystem::Workspace {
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

/// A yielded surface loads its muscle this many times as stiffly as the fascia holds the muscle to its path.
constexpr double kContactOverAttachment = 0.4;
constexpr double kYieldTime = 0.08;  // [s]; any quicker, and the frame's delay would feed the jiggle
constexpr double kJoltTime = 0.016;  // [s]; smooths away a capture's noise, which each step size aliases differently
constexpr float kCandidateMargin = 0.005F;  // [m]; how far a yielding neighbour may come without being missed

[[noreturn]] void reportFailure(const Model& model, const StepReport& report, int muscle, int frame) {
    const std::string& name = model.body->muscleNames[muscle];
    if (report.outcome == StepReport::Outcome::LinearSolveFailed)
        throw Error(
            "frame {}: the linear solve for \"{}\" left a residual of {:.2g}, over the limit of {:.2g}. Try raising "
            "solver.tolerance or solver.substeps.",
            frame, name, report.worstResidual[report.failedLane], model.settings.tolerance);
    throw Error("frame {}: \"{}\" did not converge in {} iterations. Try raising solver.substeps from {} to {}.", frame,
                name, report.solves[report.failedLane], model.substeps(), 2 * model.substeps());
}

template <class Value>
Doubles settingOf(const Model& model, const MuscleBatch& batch, Value MuscleSettings::*member) {
    return Doubles::of([&](int lane) { return model.muscles[batch.members[lane]].*member; });
}

MuscleMaterial materialOf(const Model& model, const MuscleBatch& batch) {
    constexpr double kMuscleStiffening = 3;
    constexpr double kTendonStiffening = 8;
    using S = MuscleSettings;
    const auto setting = [&](auto member) { return settingOf(model, batch, member); };
    return {.youngsModulus = setting(&S::stiffness),
            .crossFibreRatio = setting(&S::crossStiffness),
            .tendonRatio = setting(&S::tendonStiffness),
            .stiffening = setting(&S::law) * kMuscleStiffening,
            .tendonStiffening = setting(&S::law) * kTendonStiffening,
            .dampingRatio = setting(&S::damping),
            .tone = setting(&S::tone),
            .contraction = setting(&S::contraction),
            .bulge = setting(&S::bulge),
            .volumeGain = setting(&S::volumeGain),
            .inflates = setting(&S::volumeMethod) != 0};
}

void spreadOut(const MuscleBatch& batch, std::span<const MuscleSection> own, std::vector<TubeSection>& sections) {
    for (int s = 0; s < count(own); ++s)
        scatter(own[s], [&](int lane) { return &sections[batch.firstSections[lane] + s]; });
}

}  // namespace

double MuscleSystem::activate(const Model& model, const StepPose& pose, int m, std::span<const BeamNode> paths) {
    const MuscleSettings& settings = model.muscles[m];
    ActivationState& state = activationStates_[m];
    double excitation = std::min(settings.firingGain * model.firing->excitation(model.body->anatomy.muscles[m], m,
                                                                                paths, pose.joints, pose.efforts),
                                 1.0);
    if (!settings.firingCurve.empty()) excitation = settings.firingCurve(excitation);
    const double mean = (excitation + state.excitation) / 2;
    const double lag = mean > state.automatic ? settings.riseTime : settings.fallTime;
    state = {excitation, mix(mean, state.automatic, std::exp(-model.stepTime() / lag))};
    const double frame = model.scene.startFrame + pose.time * model.scene.fps;
    double activation = settings.keys.empty() ? state.automatic : settings.keys(frame);
    if (settings.activation != kAutomatic) activation = settings.activation;
    if (!settings.boost.empty()) activation += (1 - activation) * settings.boost(frame);
    shapes_.activations[m] = static_cast<float>(activation);
    return activation;
}

void MuscleSystem::prepare(const Model& model, const StepPose& pose, int b, Workspace& space) {
    const Body& body = *model.body;
    const MuscleBatch& batch = body.batches[b];
    space.paths.resize(batch.sectionCount());
    for (int strand = 0; strand < count(batch.paths); ++strand) {
        const auto limitAt = [&](int node, const Vec3s& position) {
            return body.envelope.limit(batch.firstSections, strand * batch.rows + node, pose.skin, position,
                                       pose.origin);
        };
        batch.drape(body.anatomy.muscles, strand, pose.blender, pose.joints, std::cref(limitAt), space.bones,
                    std::span(space.paths).subspan(std::size_t(strand) * batch.rows, batch.rows));
    }

    space.ownPaths.resize(space.paths.size());
    double activation = 0;
    for (int lane = 0; lane < kBatch; ++lane) {
        if (lane < batch.size) {
            for (int s = 0; s < count(space.paths); ++s) space.ownPaths[s].position = space.paths[s].position[lane];
            activation = activate(model, pose, batch.members[lane], space.ownPaths);
        }
        space.activation.set(lane, activation);
    }

    space.material = materialOf(model, batch);
    space.beam.response = space.membrane.response = {{settingOf(model, batch, &MuscleSettings::jiggle), kHardestPull},
                                                     kJoltTime / (kJoltTime + model.stepTime())};
    if (const auto* sheet = std::get_if<SheetMuscle>(&batch.tissue)) {
        sheet->pose(space.material, space.paths, space.activation, space.membrane);
        space.supports = space.membrane.supports;
    } else {
        std::get<BeamMuscle>(batch.tissue).pose(space.material, space.paths, space.activation, space.beam);
        space.supports = space.beam.supports;
    }
}

/// Frictionless, and from the step before, so that each muscle solves on its own.
void MuscleSystem::addContactLoads(const Model& model, int b, Workspace& space) const {
    const BatchState& live = batches_[b];
    for (int s = 0; s < count(live.displacements); ++s) {
        const int node = model.body->batches[b].nodeOf(s);
        NodeSupport& support = space.supports[node];
        if (support.clamped) continue;
        const Quats turn = support.target.frame * live.state.targets[node].frame.conjugate();
        const Vec3s push = turn * netDisplacement(live.displacements[s], live.unpressed[s]);
        const Vec3s offset = turn * (live.state.nodes[node].position - live.state.targets[node].position);
        const Doubles stiffness = kContactOverAttachment * support.stiffness.translation;
        const Vec3s along = push * (stiffness / (push.squaredNorm() + 1e-6));
        support.contactStiffness = Mat3s::outer(along, push).symmetric();
        support.load.translation += stiffness * push + along * push.dot(offset);
    }
}

void MuscleSystem::shape(const Model& model, const StepPose& pose, int b, Workspace& space) {
    const MuscleBatch& batch = model.body->batches[b];
    BatchState& live = batches_[b];
    std::visit(
        [&](const auto& kind) {
            kind.shape(space.material, live.state.nodes, space.activation, pose.origin, live.unpressed);
        },
        batch.tissue);
    for (int s = 0; s < batch.sectionCount(); ++s) {
        const int node = batch.nodeOf(s);
        const Vec3s sway = live.state.nodes[node].position - live.state.targets[node].position;
        scatterFours({sway.x, sway.y, sway.z, space.activation},
                     [&](int lane) { return shapes_.sways[batch.firstSections[lane] + s].data(); });
    }
}

void MuscleSystem::press(const Model& model, int b, std::span<const ContactDisplacement> displacements,
                         std::vector<TubeSection>& sections) const {
    std::vector<MuscleSection>& pressed = Workspace::own().pressed;
    pressed.resize(displacements.size());
    pressTubes(model.body->batches[b].rows, displacements, batches_[b].unpressed, pressed);
    spreadOut(model.body->batches[b], pressed, sections);
}

void MuscleSystem::placeBones(const Model& model, const StepPose& pose) {
    shapes_.sections.resize(shapes_.sways.size());
    shapes_.resolved.resize(shapes_.sways.size());
    for (int b = 0; b < count(pose.bones); ++b) {
        const Quatf turn = pose.bones[b].rotation.cast<float>();
        for (const TubeSection& section : model.body->anatomy.bones[b].core) {
            shapes_.resolved.push_back({(pose.bones[b] * section.centre.cast<double>()).cast<float>(),
                                        turn * section.tangent, turn * section.wideAxis, section.radii});
            shapes_.sections.push_back(shapes_.resolved.back());
        }
    }
}

void MuscleSystem::reset(const Model& model, const StepPose& pose, const Vec3& velocity) {
    activationStates_.assign(model.muscles.size(), {});
    batches_.assign(model.body->batches.size(), {});
    shapes_.sways.resize(model.body->anatomy.restSections.size());
    shapes_.activations.resize(activationStates_.size());
    placeBones(model, pose);
    for (int b = 0; b < count(batches_); ++b) {
        Workspace& space = Workspace::own();
        BatchState& live = batches_[b];
        prepare(model, pose, b, space);
        live.state = NodeState::onTargets(space.supports, velocity, model.stepTime());
        live.unpressed.resize(space.paths.size());
        live.displacements.assign(space.paths.size(), {0, 0, 0, 0});
        live.wanted = live.displacements;
        shape(model, pose, b, space);
        press(model, b, live.displacements, shapes_.sections);
    }
}

void MuscleSystem::findCandidates(const Model& model, int b) {
    const MuscleBatch& batch = model.body->batches[b];
    const std::vector<TubeRange>& tubes = model.body->anatomy.tubes;
    for (int lane = 0; lane < batch.size; ++lane) {
        ContactCandidates& candidates = batches_[b].candidates[lane];
        candidates.size = 0;
        if (model.muscles[batch.members[lane]].contact == 0) continue;
        const auto first = std::ranges::lower_bound(tubes, batch.members[lane], {}, &TubeRange::owner) - tubes.begin();
        for (int strand = 0; strand < count(batch.paths); ++strand)
            model.body->contacts.findCandidates(static_cast<int>(first) + strand, shapes_.resolved, boxes_,
                                                kCandidateMargin, candidates);
    }
    std::ranges::fill(batches_[b].wanted, ContactDisplacement{0, 0, 0, 0});
}

void MuscleSystem::displaceByContacts(const Model& model, int b) {
    const MuscleBatch& batch = model.body->batches[b];
    const TubeContacts& contacts = model.body->contacts;
    std::vector<ContactDisplacement>& depths = Workspace::own().depths;
    depths.assign(batch.sectionCount(), {0, 0, 0, 0});
    for (int lane = 0; lane < batch.size; ++lane) {
        const ContactCandidates& candidates = batches_[b].candidates[lane];
        for (int block = 0; block < blocksFor(candidates.size); ++block) {
            const SectionContacts touches = contacts.touch(candidates, block, shapes_.resolved);
            forEachSet(touches.depth > 0, [&](int k) {
                const int other = contacts.tubes()[candidates.tubes[block * kBlock + k]].owner;
                const double firmness = model.muscles[batch.members[lane]].contact *
                                        (other < count(activationStates_) ? model.muscles[other].contact : 1);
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
    relaxDisplacements(batch.rows, depths, batches_[b].wanted);
}

/// Each frame starts afresh from the unpressed shapes. Yields that built on the last frame's would chatter wherever
/// two muscles cannot be parted.
void MuscleSystem::resolveContacts(const Model& model) {
    constexpr int kRounds = 4;
#pragma omp single
    model.body->contacts.bound(shapes_.resolved, boxes_);
    for (int round = 0; round < kRounds; ++round) {
        parallelForDynamic(count(batches_), [&](int b) {
            if (round == 0) findCandidates(model, b);
            displaceByContacts(model, b);
        });
        parallelForDynamic(count(batches_), [&](int b) { press(model, b, batches_[b].wanted, shapes_.resolved); });
    }
}

void MuscleSystem::stepBatch(const Model& model, const StepPose& pose, int b, bool endsFrame) {
    const MuscleBatch& batch = model.body->batches[b];
    const NewtonTolerances tolerances{.residual = model.settings.tolerance};
    Workspace& space = Workspace::own();
    BatchState& live = batches_[b];
    prepare(model, pose, b, space);
    addContactLoads(model, b, space);
    live.report = std::holds_alternative<SheetMuscle>(batch.tissue)
                      ? space.membraneSolver.step(space.membrane, model.stencil(), tolerances, live.state)
                      : space.beamSolver.step(space.beam, model.stencil(), tolerances, live.state);
    shape(model, pose, b, space);
    const double following = -std::expm1(-model.stepTime() / kYieldTime);
    for (int s = 0; s < count(live.displacements); ++s)
        for (int way = 0; way < 4; ++way)
            live.displacements[s][way] = mix(live.displacements[s][way], live.wanted[s][way], following);
    press(model, b, live.displacements, shapes_.sections);
    if (endsFrame) spreadOut(batch, live.unpressed, shapes_.resolved);
}

void MuscleSystem::step(const Model& model, const StepPose& pose, int frame, bool endsFrame) {
    placeBones(model, pose);
#pragma omp parallel
    {
        parallelForDynamic(count(batches_), [&](int b) { stepBatch(model, pose, b, endsFrame); });
        if (endsFrame) resolveContacts(model);
    }
    for (int b = 0; b < count(batches_); ++b) {
        const MuscleBatch& batch = model.body->batches[b];
        const StepReport& report = batches_[b].report;
        if (report.outcome != StepReport::Outcome::Converged)
            reportFailure(model, report, batch.members[report.failedLane], frame);
        for (int lane = 0; lane < batch.size; ++lane) {
            tally_.solves += static_cast<long>(report.solves[lane]);
            tally_.gmresIterations += static_cast<long>(report.gmresIterations[lane]);
            tally_.worstResidual = std::max(tally_.worstResidual, report.worstResidual[lane]);
        }
    }
}

}  // namespace sinew
