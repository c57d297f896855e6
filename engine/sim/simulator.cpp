#include "engine/sim/simulator.hpp"

#include <omp.h>

namespace sinew {

void Simulator::setModel(std::shared_ptr<const Model> model) {
    const bool continues = model->body == model_->body && model->motion == model_->motion &&
                           model->stepTime() == model_->stepTime() && model->timeOf(0) == model_->timeOf(0);
    if (!continues) lastNumber_.reset();
    model_ = std::move(model);
}

Frame Simulator::simulate(int number) {
    const Model& model = *model_;
    const double time = model.timeOf(number);
    Frame frame;
    frame.number = number;
    frame.startsRun = lastNumber_ != number - 1 || model.motion->takeAt(time) != run_.take();
    lastNumber_.reset();  // a failed step leaves nothing to go on from

    int steps = model.substeps();
    if (frame.startsRun) {
        steps *= static_cast<int>(std::ceil(model.settings.preroll * model.scene.fps));
        run_ = Run(model, time);
        const StepPose first(model, run_, time - steps * model.stepTime());
        const Vec3 velocity =
            (first.origin - StepPose(model, run_, first.time - model.stepTime()).origin) / model.stepTime();
        muscles_.reset(model, first, velocity);
        skin_.reset(model, first, muscles_.shapes(), velocity);
    }
    for (int left = steps - 1; left >= 0; --left) {
        const double started = omp_get_wtime();
        const StepPose pose(model, run_, time - left * model.stepTime());
        muscles_.step(model, pose, number, left % model.substeps() == 0);
        const double musclesDone = omp_get_wtime();
        skin_.step(model, pose, muscles_.shapes(), (left + 1) % model.substeps() == 0);
        if (left == 0) {
            frame.origin = pose.origin;
            frame.skin = skin_.surface(model, pose);
            if (const Body& body = *model.body; !body.shown.isPlain())
                frame.refined = body.shown.carry(body.figure, body.anatomy, muscles_.shapes().sections, frame.skin,
                                                 skin_.relief(model));
            const Rigid toOrigin{Quat::Identity(), -pose.origin};
            frame.bones = pose.bones;
            for (int j = 0; j < count(pose.joints); ++j) frame.joints.push_back(toOrigin * pose.carriers[j]);
        }
        frame.muscleSeconds += musclesDone - started;
        frame.skinSeconds += omp_get_wtime() - musclesDone;
    }
    if (!std::ranges::all_of(frame.skin, [](const Vec3f& point) { return point.allFinite(); }))
        throw Error(
            "frame {}: the skin's simulation diverged. Try raising solver.substeps, and check the clip around this "
            "frame.",
            number);
    frame.sections = muscles_.shapes().parted;
    frame.activations = muscles_.shapes().activations;
    lastNumber_ = number;
    return frame;
}

}  // namespace sinew
