#include "engine/runtime/muscle_system.hpp"

namespace sinew {
namespace {

[[noreturn]] void reportFailure(const Model& model, const MuscleFailure& failure, int frame) {
    const std::string& name = model.body->muscleNames[failure.muscle];
    if (failure.residual)
        throw Error(
            "frame {}: the coupled solve, at its worst around \"{}\", left a residual of {:.2g}, over the limit of "
            "{:.2g}. Try raising "
            "solver.tolerance or solver.substeps.",
            frame, name, *failure.residual, model.settings.tolerance);
    throw Error("frame {}: \"{}\" did not converge in {} iterations. Try raising solver.substeps from {} to {}.", frame,
                name, failure.newtonIterations, model.substeps(), 2 * model.substeps());
}

MuscleParameters parametersOf(const MuscleSettings& settings) {
    constexpr double kMuscleStiffening = 3;  // exponents of the stress against the strain
    constexpr double kTendonStiffening = 8;
    const bool stiffens = settings.law == StretchLaw::Exponential;
    return {.youngsModulus = settings.stiffness,
            .crossFibreRatio = settings.crossStiffness,
            .tendonRatio = settings.tendonStiffness,
            .stiffening = stiffens ? kMuscleStiffening : 0,
            .tendonStiffening = stiffens ? kTendonStiffening : 0,
            .dampingRatio = settings.damping,
            .tone = settings.tone,
            .contraction = settings.contraction,
            .bulge = settings.bulge,
            .volumeGain = settings.volumeGain,
            .inflates = settings.volumeMethod == VolumeMethod::Inflate,
            .jiggle = settings.jiggle,
            .size = settings.size,
            .contactFirmness = settings.contact};
}

}  // namespace

double MuscleSystem::activate(const Model& model, const StepPose& pose, int m, std::span<const BeamNode> paths) {
    const MuscleSettings& settings = model.muscles[m];
    ActivationState& state = activationStates_[m];
    model.firing->measure(model.body->anatomy.muscles[m], m, paths, pose.deformJoints, pose.joints, firing_);
    double excitation = std::min(settings.firingGain * firing_.excitations[m], 1.0);
    if (!settings.firingCurve.empty()) excitation = settings.firingCurve(excitation);
    const double mean = (excitation + state.excitation) / 2;
    const double lag = (mean > state.automatic ? settings.riseTime : settings.fallTime) * responseScale(model);
    state = {excitation, mix(mean, state.automatic, std::exp(-model.stepTime() / lag))};
    const double frame = model.scene.startFrame + pose.time * model.scene.fps;
    double activation = settings.keys.empty() ? state.automatic : settings.keys(frame);
    if (settings.activation != kAutomatic) activation = settings.activation;
    if (!settings.boost.empty()) activation += (1 - activation) * settings.boost(frame);
    return activation;
}

MuscleStep MuscleSystem::solverInput(const Model& model, const StepPose& pose) {
    const Body& body = *model.body;
    parameters_.resize(model.muscles.size());
    std::ranges::transform(model.muscles, parameters_.begin(), parametersOf);
    boneCores_.clear();
    for (int b = 0; b < count(pose.bones); ++b) {
        const Quatf rotation = pose.bones[b].rotation.cast<float>();
        for (const TubeSection& section : body.anatomy.bones[b].core)
            boneCores_.push_back({(pose.bones[b] * section.centre.cast<double>()).cast<float>(),
                                  rotation * section.tangent, rotation * section.wideAxis, section.radii});
    }
    return {.batches = body.batches,
            .contacts = body.contacts,
            .envelope = body.envelope,
            .parameters = parameters_,
            .deformJoints = pose.blender,
            .joints = pose.joints,
            .skin = {pose.skin.points, pose.skin.normals, pose.origin},
            .origin = pose.origin,
            .boneCores = boneCores_,
            .activationOf = [this, &model, &pose](
                                int muscle,
                                std::span<const BeamNode> paths) { return activate(model, pose, muscle, paths); },
            .stepTime = model.stepTime(),
            .stencil = model.stencil(),
            .tolerance = model.settings.tolerance};
}

void MuscleSystem::reset(const Model& model, const StepPose& pose, const Vec3& velocity) {
    activationStates_.assign(model.muscles.size(), {});
    firing_ = model.firing->standing();
    solver_.reset(solverInput(model, pose), velocity);
}

void MuscleSystem::step(const Model& model, const StepPose& pose, int frame, bool endsFrame) {
    if (!model.muscles.empty()) model.firing->share(pose.efforts, model.stepTime(), firing_);
    if (const auto failure = solver_.step(solverInput(model, pose), endsFrame)) reportFailure(model, *failure, frame);
}

}  // namespace sinew
