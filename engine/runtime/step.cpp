#include "engine/runtime/step.hpp"

namespace sinew {

Vec3 poseInMotion(const Model& model, const ShotSegment& segment, double time, StepPose& pose) {
    pose.set(model, segment, time - model.stepTime());
    const Vec3 before = pose.origin;
    pose.set(model, segment, time);
    return (pose.origin - before) / model.stepTime();
}

void resetState(const Model& model, const ShotSegment& segment, double time, StepObserver& observer, StepPose& pose,
                State& state) {
    const Vec3 velocity = poseInMotion(model, segment, time, pose);
    const MuscleShapes& muscles = observer.muscles([&]() -> const MuscleShapes& {
        state.muscles.reset(model, pose, velocity);
        return state.muscles.shapes();
    });
    state.flesh.reset(model, pose, muscles, velocity);
    state.skin.reset(model, pose, state.flesh);
    state.face.reset();
}

const MuscleShapes& step(const Model& model, const ShotSegment& segment, const StepPlace& place, StepObserver& observer,
                         StepPose& pose, State& state) {
    pose.set(model, segment, place.time);
    observer.finished(kPoseStage);

    const MuscleShapes& muscles = observer.muscles([&]() -> const MuscleShapes& {
        state.muscles.step(model, pose, place.frame, place.endsFrame);
        return state.muscles.shapes();
    });
    observer.finished(kMuscleStage);

    state.flesh.step(model, pose, muscles);
    observer.finished(kFleshStage);

    state.skin.step(model, pose, state.flesh);
    state.face.step(model, pose);
    observer.finished(kSkinStage);
    return muscles;
}

}  // namespace sinew
