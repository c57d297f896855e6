#include "engine/sim/muscle_system.hpp"

namespace sinew {
namespace {

/// Contact is this many times stiffer than the fascia that holds a muscle to its path.
constexpr double kContactOverHold = 6;
constexpr float kCandidateMargin = 0.006F;  // [m]; what two muscles may close in one frame without being missed

[[noreturn]] void reportFailure(const Model& model, const StepReport& report, int muscle, int frame) {
    const std::string& name = model.body->muscleNames[muscle];
    if (report.outcome == StepReport::Outcome::LinearSolveFailed)
        throw Error(
            "frame {}: the linear solve for \"{}\" left a residual of {:.2g}, over the limit of {:.2g}. Try raising "
            "solver.tolerance or solver.substeps.",
            frame, name, report.worstResidual, model.settings.tolerance);
    throw Error("frame {}: \"{}\" did not converge in {} iterations. Try raising solver.substeps from {} to {}.", frame,
                name, report.solves, model.substeps(), 2 * model.substeps());
}

}  // namespace

void MuscleSystem::prepare(const Model& model, const StepPose& pose, int m) {
    const Muscle& muscle = model.body->anatomy.muscles[m];
    const MuscleSettings& settings = model.muscles[m];
    Live& live = muscles_[m];
    muscle.drape(pose.blender, pose.joints, live.paths);

    double excitation = std::min(
        settings.firingGain * model.body->firing.excitation(muscle, m, live.paths, pose.joints, pose.efforts), 1.0);
    if (!settings.firingCurve.empty()) excitation = settings.firingCurve(excitation);
    const double mean = (excitation + live.excitation) / 2;
    live.excitation = excitation;
    live.automatic = mix(mean, live.automatic,
                         std::exp(-model.stepTime() / (mean > live.automatic ? settings.riseTime : settings.fallTime)));
    live.activation =
        settings.keys.empty() ? live.automatic : settings.keys(model.scene.startFrame + pose.time * model.scene.fps);
    if (settings.activation != kAutomatic) live.activation = settings.activation;
    shapes_.activations[m] = static_cast<float>(live.activation);

    if (muscle.isSheet())
        std::get<SheetMuscle>(muscle.tissue).pose(model.material(m), live.paths, live.activation, live.membrane);
    else
        std::get<BeamMuscle>(muscle.tissue).pose(model.material(m), live.paths, live.activation, live.beam);
}

void MuscleSystem::shape(const Model& model, const StepPose& pose, int m, std::span<const BeamNode> nodes,
                         std::vector<TubeSection>& sections) {
    const Muscle& muscle = model.body->anatomy.muscles[m];
    Live& live = muscles_[m];
    muscle.shape(model.material(m), nodes, live.activation, pose.origin,
                 std::span(sections).subspan(muscle.firstSection, muscle.sectionCount()));
    for (int s = 0; s < muscle.sectionCount(); ++s)
        shapes_.sways[muscle.firstSection + s] =
            (nodes[muscle.nodeOf(s)].position - live.supports()[muscle.nodeOf(s)].target.position).cast<float>();
}

void MuscleSystem::placeBones(const Model& model, const StepPose& pose) {
    shapes_.sections.resize(shapes_.sways.size());
    guessed_.resize(shapes_.sways.size());
    for (const Bone& bone : model.body->anatomy.bones) {
        if (bone.core.empty()) continue;
        const Rigid placement = bone.placement(pose.carriers, pose.blender);
        const Quatf turn = placement.rotation.cast<float>();
        for (const TubeSection& section : bone.core) {
            guessed_.push_back({(placement * section.centre.cast<double>() - pose.origin).cast<float>(),
                                turn * section.tangent, turn * section.wideAxis, section.radii});
            shapes_.sections.push_back(guessed_.back());
        }
    }
}

void MuscleSystem::reset(const Model& model, const StepPose& pose, const Vec3& velocity) {
    muscles_.assign(model.muscles.size(), {});
    shapes_.sways.resize(model.body->anatomy.restSections.size());
    shapes_.activations.resize(muscles_.size());
    candidates_.assign(shapes_.sways.size(), {});
    placeBones(model, pose);
    for (int m = 0; m < count(muscles_); ++m) {
        prepare(model, pose, m);
        muscles_[m].state = NodeState::onTargets(muscles_[m].supports(), velocity, model.stepTime());
        shape(model, pose, m, muscles_[m].state.nodes, shapes_.sections);
    }
}

void MuscleSystem::findCandidates(const Model& model) {
    const TubeContacts& contacts = model.body->contacts;
    const std::vector<Box3f> bounds = contacts.bounds(guessed_);
    const std::vector<TubeRange>& tubes = model.body->anatomy.tubes;
#pragma omp parallel for schedule(dynamic, 4)
    for (int t = 0; t < count(tubes); ++t) {
        const auto own = std::span(candidates_).subspan(tubes[t].first, tubes[t].size);
        if (model.muscles[tubes[t].owner].contact > 0)
            contacts.findCandidates(t, guessed_, bounds, kCandidateMargin, own);
        else
            std::ranges::for_each(own, &std::vector<ContactCandidate>::clear);
    }
}

/// A frictionless penalty against where the neighbours are expected to be, so each muscle still solves on its own.
void MuscleSystem::addContacts(const Model& model, const StepPose& /*pose*/, int m) {
    const Muscle& muscle = model.body->anatomy.muscles[m];
    const TubeContacts& contacts = model.body->contacts;
    Live& live = muscles_[m];
    for (int s = 0; s < muscle.sectionCount(); ++s) {
        NodeSupport& support = live.supports()[muscle.nodeOf(s)];
        if (support.clamped) continue;
        const Vec3 offset = live.guess[muscle.nodeOf(s)].position - support.target.position;
        for (const ContactCandidate& candidate : candidates_[muscle.firstSection + s]) {
            const SectionContact contact = contacts.touch(guessed_[muscle.firstSection + s], candidate, guessed_);
            if (contact.depth <= 0) continue;
            const int other = contacts.tubes()[candidate.tube].owner;
            const double firmness =
                model.muscles[m].contact * (other < count(muscles_) ? model.muscles[other].contact : 1);
            const double stiffness =
                firmness * kContactOverHold * support.stiffness[0] * smoothstep(0.0F, 0.001F, contact.depth);
            const Vec3 normal = contact.normal.cast<double>();
            support.load.head<3>() += stiffness * (contact.depth + normal.dot(offset)) * normal;
            support.contactStiffness += stiffness * normal * normal.transpose();
        }
    }
}

void MuscleSystem::step(const Model& model, const StepPose& pose, int frame, bool newFrame) {
    const RateStencil stencil = model.stencil();
    const NewtonTolerances tolerances{.residual = model.settings.tolerance};
    placeBones(model, pose);
#pragma omp parallel for schedule(dynamic, 2)
    for (int m = 0; m < count(muscles_); ++m) {
        Live& live = muscles_[m];
        prepare(model, pose, m);
        live.state.predict(live.supports(), live.guess);
        shape(model, pose, m, live.guess, guessed_);
    }
    if (newFrame) findCandidates(model);
#pragma omp parallel
    {
        BeamSolver beamSolver;
        MembraneSolver membraneSolver;
#pragma omp for schedule(dynamic, 2)
        for (int m = 0; m < count(muscles_); ++m) {
            Live& live = muscles_[m];
            addContacts(model, pose, m);
            live.report = model.body->anatomy.muscles[m].isSheet()
                              ? membraneSolver.step(live.membrane, stencil, tolerances, live.state)
                              : beamSolver.step(live.beam, stencil, tolerances, live.state);
            shape(model, pose, m, live.state.nodes, shapes_.sections);
        }
    }
    for (int m = 0; m < count(muscles_); ++m) {
        const StepReport& report = muscles_[m].report;
        if (report.outcome != StepReport::Outcome::Converged) reportFailure(model, report, m, frame);
        tally_.solves += report.solves;
        tally_.gmresIterations += report.gmresIterations;
        tally_.worstResidual = std::max(tally_.worstResidual, report.worstResidual);
    }
}

}  // namespace sinew
