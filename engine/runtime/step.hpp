/// One step in time, as a list of stages. Each reads the constant model and the stages before it, and advances its own
/// state.
#pragma once

#include "engine/runtime/face_system.hpp"
#include "engine/runtime/garment_system.hpp"
#include "engine/runtime/skin_system.hpp"

namespace sinew {

/// All that changes as a shot plays. A copy is a checkpoint.
struct State {
    MuscleSystem muscles;
    FleshSystem flesh;
    SkinSystem skin;
    GarmentSystem garments;  ///< steps once a frame is finished
    FaceSystem face;
};

/// The stages, in order. A frame keeps the time spent in each.
enum StepStage { kPoseStage, kMuscleStage, kFleshStage, kSkinStage };

/// Where a step lies in its frame.
struct StepPlace {
    double time;  ///< [s]
    int frame;
    bool endsFrame;
};

/// Lets a caller time the stages, and stand in for the muscles with what they gave before.
class StepObserver {
public:
    virtual ~StepObserver() = default;
    /// The muscles' shapes after `advance`, which need not be called if they are known.
    virtual const MuscleShapes& muscles(const std::function<const MuscleShapes&()>& advance) = 0;
    virtual void finished(StepStage stage) = 0;
};

/// Sets `pose`, and returns its origin's velocity [m/s].
[[nodiscard]] Vec3 poseInMotion(const Model& model, const ShotSegment& segment, double time, StepPose& pose);

/// Puts everything at rest on the pose at `time`, travelling with it.
void resetState(const Model& model, const ShotSegment& segment, double time, StepObserver& observer, StepPose& pose,
                State& state);

/// Returns the muscles' shapes that the skin saw.
const MuscleShapes& step(const Model& model, const ShotSegment& segment, const StepPlace& place, StepObserver& observer,
                         StepPose& pose, State& state);

}  // namespace sinew
