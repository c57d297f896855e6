#include "engine/sim/simulator.hpp"

#include <omp.h>

#include <utility>

#include "engine/face/face.hpp"

namespace sinew {
namespace {

/// The face has no dynamics, so it is laid over a finished step and the cloth never sees it.
std::vector<Vec3f> skinWithFace(const Model& model, const SkinSystem& skin, StepPose& pose) {
    const Face& face = *model.face;
    if (face.isStill()) return skin.surface(model, pose);
    const FacePose facePose = face.poseAt(pose.time);
    face.addMoves(facePose, pose.shapeMoves);
    std::vector<Vec3f> points = skin.surface(model, pose);
    face.pullLips(facePose, pose.skinning, points);
    return points;
}

}  // namespace

void Simulator::setModel(std::shared_ptr<const Model> model) {
    const bool continues = model->body == model_->body && model->motion == model_->motion &&
                           model->stepTime() == model_->stepTime() && model->timeOf(0) == model_->timeOf(0);
    if (!continues) lastNumber_.reset();
    model_ = std::move(model);
}

void Simulator::takeMuscles(Simulator&& other) {
    muscles_ = std::move(other.muscles_);
    hasMuscles_ = other.hasMuscles_;
}

void Simulator::capture(StepPose& pose, const MuscleShapes& muscles, Frame& frame) const {
    const Model& model = *model_;
    frame.origin = pose.origin;
    frame.skin = skinWithFace(model, skin_, pose);
    if (const Body& body = *model.body; !body.shown.isPlain())
        frame.refined = body.shown.carry(body.figure, muscles.sections, frame.skin, skin_.relief(model));
    const Rigid toOrigin{Quat::Identity(), -pose.origin};
    frame.bones = pose.bones;
    for (int j = 0; j < count(pose.joints); ++j) frame.joints.push_back(toOrigin * pose.carriers[j]);
    frame.sections = muscles.parted;
    frame.activations = muscles.activations;
}

Frame Simulator::advance(int number, const Frame* kept, std::vector<Frame>* between) {
    const Model& model = *model_;
    const double time = model.timeOf(number);
    Frame frame;
    frame.number = number;
    frame.startsRun = kept != nullptr
                          ? kept->startsRun
                          : !hasMuscles_ || lastNumber_ != number - 1 || model.motion->takeAt(time) != run_.take();
    lastNumber_.reset();  // a failed step leaves nothing to go on from

    hasMuscles_ = kept == nullptr;
    std::vector<MuscleShapes> keeping;
    int stepsDone = 0;
    const auto musclesAfter = [&](const auto& move) -> const MuscleShapes& {
        if (kept != nullptr) return (*kept->muscleSteps)[stepsDone++];
        move();
        const MuscleShapes& shapes = muscles_.shapes();
        if (keepsMuscleSteps_) keeping.push_back({shapes.sections, {}, shapes.sways, shapes.activations});
        return shapes;
    };

    int steps = model.substeps();
    StepPose pose;
    if (frame.startsRun) {
        steps *= static_cast<int>(std::ceil(model.settings.preroll * model.scene.fps));
        run_ = Run(model, time);
        const double first = time - steps * model.stepTime();
        pose.set(model, run_, first - model.stepTime());
        const Vec3 before = pose.origin;
        pose.set(model, run_, first);
        const Vec3 velocity = (pose.origin - before) / model.stepTime();
        skin_.reset(model, pose, musclesAfter([&] { muscles_.reset(model, pose, velocity); }), velocity);
    }
    for (int left = steps - 1; left >= 0; --left) {
        const double started = omp_get_wtime();
        pose.set(model, run_, time - left * model.stepTime());
        const MuscleShapes& muscles =
            musclesAfter([&] { muscles_.step(model, pose, number, left % model.substeps() == 0); });
        const double musclesDone = omp_get_wtime();
        skin_.step(model, pose, muscles, (left + 1) % model.substeps() == 0);
        if (left == 0)
            capture(pose, muscles, frame);
        else if (between != nullptr && !frame.startsRun)
            capture(pose, muscles, between->emplace_back());
        frame.muscleSeconds += musclesDone - started;
        frame.skinSeconds += omp_get_wtime() - musclesDone;
    }
    if (!std::ranges::all_of(frame.skin, [](const Vec3f& point) { return point.allFinite(); }))
        throw Error(
            "frame {}: the skin's simulation diverged. Try raising solver.substeps, and check the clip around this "
            "frame.",
            number);
    if (kept != nullptr) {
        frame.sections = kept->sections;
        frame.muscleSteps = kept->muscleSteps;
        frame.skinSeconds += std::exchange(frame.muscleSeconds, 0);
    } else if (keepsMuscleSteps_) {
        frame.muscleSteps = std::make_shared<const std::vector<MuscleShapes>>(std::move(keeping));
    }
    lastNumber_ = number;
    return frame;
}

}  // namespace sinew
