/// The flesh's stage of a step. The skeleton guides the lattice, the anatomy pushes it, and its boundary touches itself
/// and the world. Nothing here moves a bone, or feeds back into a muscle's step.
#pragma once

#include "engine/runtime/anatomy_push.hpp"
#include "engine/runtime/flesh_touch.hpp"
#include "solvers/flesh/flesh_solver.hpp"

namespace sinew {

struct EmbeddedPoints;

class FleshSystem {
public:
    /// `originVelocity` [m/s] is that of the steps' origin.
    void reset(const Model& model, const StepPose& pose, const MuscleShapes& muscles, const Vec3& originVelocity);
    void step(const Model& model, const StepPose& pose, const MuscleShapes& muscles);

    /// Moves points from where the skeleton alone puts them to where the flesh does [m].
    void embed(const Model& model, const EmbeddedPoints& embedded, std::span<Vec3f> points) const;

    /// Carries the muscles' sections through the flesh, as they are drawn and exported.
    void squash(const Model& model, std::span<TubeSection> sections) const;

    /// By boundary point: how far the flesh has taken it from there [m].
    [[nodiscard]] const std::vector<Vec3f>& moves() const { return moves_; }
    [[nodiscard]] const AnatomyPush& push() const { return push_; }
    [[nodiscard]] const FleshTouch& touch() const { return touch_; }
    /// By boundary point: how far it may rise before it meets something [adult m].
    [[nodiscard]] const std::vector<float>& headroom() const { return headroom_; }
    /// The joints around which the lattice had tangled at the last step, and was let go of.
    [[nodiscard]] std::vector<int> tangledJoints(const Model& model) const;

private:
    void follow(const Model& model, const StepPose& pose, const MuscleShapes& muscles);
    void findLoads(const Model& model, const StepPose& pose);
    void placeBoundary(const Model& model, const StepPose& pose);

    FleshSolver solver_;
    FleshDrive drive_;
    Vec3 origin_ = Vec3::Zero();
    Vec3 contactOrigin_ = Vec3::Zero();
    Vec3 originTravel_ = Vec3::Zero();             ///< over the last step [m]
    std::vector<Vec3f> lastGuide_, guideTravels_;  ///< by node [adult m]
    std::vector<Vec3f> skinned_;                   ///< the boundary as the skeleton alone moves it [m]
    std::vector<Vec3f> boundary_;                  ///< and as the flesh does [adult m]
    std::vector<Vec3f> moves_;
    AnatomyPush push_;
    std::vector<float> headroom_;
    // Scratch space:
    std::vector<Quatf> nodeRotations_, boundaryRotations_;
    std::vector<Vec4f> paddedGuide_;
    FleshTouch touch_;
    FleshContacts contacts_;
};

}  // namespace sinew
