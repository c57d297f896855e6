/// The state of the skin, and its step.
///
/// Each free point is anchored at its skinned position (about centres of rotation, with twist spread along the limbs),
/// raised or lowered by as much as the muscles beneath have come nearer or drawn away, and carried sideways by their
/// sway. At rest that is the model exactly.
#pragma once

#include "engine/sim/muscle_system.hpp"

namespace sinew {

class SkinSystem {
public:
    /// `originVelocity` [m/s] is that of the steps' origin.
    void reset(const Model& model, const StepPose& pose, const MuscleShapes& muscles, const Vec3& originVelocity);
    void step(const Model& model, const StepPose& pose, const MuscleShapes& muscles);

    /// Every point of the surface, relative to the pose's origin. `pose` is that of the last step.
    [[nodiscard]] std::vector<Vec3f> surface(const Model& model, const StepPose& pose) const;

private:
    void placeAnchors(const Model& model, const StepPose& pose, const MuscleShapes& muscles,
                      const Vec3& originAcceleration);
    [[nodiscard]] Vec3f followMuscles(const Model& model, const MuscleShapes& muscles, int point);
    void smoothMoves(const Cloth& cloth);

    ClothState state_;
    Vec3 origin_ = Vec3::Zero();
    MotionHistory<Vec3> originMotion_;
    ClothSolver solver_;
    std::vector<ClothAnchor> anchors_;
    std::vector<Vec3f> moves_;
    std::vector<Vec3f> smoothed_;
};

}  // namespace sinew
