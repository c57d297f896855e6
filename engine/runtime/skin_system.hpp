/// The state of the skin, and its step.
///
/// Each free point is anchored at its skinned position (about centres of rotation, with twist spread along the limbs),
/// raised or lowered by as much as the muscles beneath have come nearer or drawn away, and carried sideways by their
/// sway. At rest that is the model exactly. Fat thins as it is stretched, and the flesh around a joint keeps its
/// volume.
#pragma once

#include "engine/runtime/muscle_system.hpp"

namespace sinew {

class SkinSystem {
public:
    /// `originVelocity` [m/s] is that of the steps' origin.
    void reset(const Model& model, const StepPose& pose, const MuscleShapes& muscles, const Vec3& originVelocity);
    void step(const Model& model, const StepPose& pose, const MuscleShapes& muscles, bool startsFrame);

    /// Every point of the surface, relative to the pose's origin. `pose` is that of the last step.
    [[nodiscard]] std::vector<Vec3f> surface(const Model& model, const StepPose& pose) const;
    [[nodiscard]] SkinRelief relief(const Model& model) const;

private:
    /// What lies between the skinned surface and the anchors, for one block.
    struct Flesh {
        Vec3fs move = Vec3fs::Zero();   ///< all of it [m]
        Vec3fs press = Vec3fs::Zero();  ///< by the creases, in the bind pose [m]
        Floats rise = 0;                ///< of the muscles beneath [m]
        Floats definition = 0;
        Floats crushed = 0;
        Floats swell = 0;  ///< [m]
        BoneContact::Faces boneFaces;
    };
    [[nodiscard]] Vec3fs followMuscles(const Model& model, const MuscleShapes& muscles, int block,
                                       const Vec3fs& skinned);
    void startAnchors(const Model& model, const StepPose& pose, const MuscleShapes& muscles,
                      const Vec3f& originAcceleration, int block);
    void raiseAnchors(const Model& model, const StepPose& pose, int block);
    void pressAnchors(const Model& model, const StepPose& pose, float yield, int block);
    void placeAnchors(const Model& model, const StepPose& pose, const MuscleShapes& muscles,
                      const Vec3& originAcceleration, float yield);
    void findContacts(const Model& model, const StepPose& pose, bool startsFrame);

    ClothState state_;
    Vec3 origin_ = Vec3::Zero();
    MotionHistory<Vec3> originMotion_;
    std::vector<Flesh> flesh_;
    std::vector<float> swellings_;  ///< by region of JointVolumes
    // Scratch space:
    std::vector<ClothAnchor> anchors_;
    std::vector<Pressing> pressings_;
    std::array<PointField, 2> fields_;
    std::vector<float> cones_;
    Placements bones_;
    CreaseSolver creases_;
    ClothSolver solver_;
};

}  // namespace sinew
