/// The figure's pose at each step, the pre-roll's included.
#pragma once

#include "engine/runtime/model.hpp"
#include "solvers/skin/skinned_surface.hpp"

namespace sinew {

/// A stretch of the simulation, from the frame at which it starts to the next cut. Before that start it leads in from
/// the bind pose, placed at the start's root transform, and arrives with the motion's own velocity.
class ShotSegment {
public:
    ShotSegment() = default;
    ShotSegment(const Model& model, double startTime);

    [[nodiscard]] Pose pose(const Model& model, double time) const;
    /// 0 while it leads in, and 1 well before its start. The lead-in shakes nothing, and passes through colliders.
    [[nodiscard]] float arrival(const Model& model, double time) const;
    [[nodiscard]] double start() const { return start_; }
    [[nodiscard]] const Take& take() const { return take_; }

private:
    Take take_;
    double start_ = 0;
    LocalPose first_;
    LocalPose soonAfter_;
};

/// What muscles and skin need of one step's pose.
struct StepPose {
    /// Keeps the memory that it has.
    void set(const Model& model, const ShotSegment& segment, double stepTime);

    double time = 0;
    float arrival = 1;  ///< as ShotSegment gives it
    Pose deformJoints;
    std::vector<Vec3> slips;  ///< that takeSlips() has taken out of those
    DualQuaternions blender;
    std::vector<Vec3> joints;
    Vec3 origin = Vec3::Zero();  ///< travels with the figure; float positions are relative to it
    /// The time and the origin at which it meets colliders and the floor. The lead-in meets them as its start will.
    double contactTime = 0;
    Vec3 contactOrigin = Vec3::Zero();
    CentredSkinning skinning;
    SkinnedSurface skin;
    std::vector<Rigid> bones;        ///< from the bind pose to the origin's frame
    std::vector<Vec3f> shapeDeltas;  ///< by surface point, in the bind pose
    JointEfforts efforts;            ///< slightly ahead of the move
};

/// A small body's muscles answer sooner. This multiplies the times of firing, which are given for an adult.
[[nodiscard]] inline double responseScale(const Model& model) { return std::clamp(model.body->figure.size, 0.4, 1.0); }

}  // namespace sinew
