/// Automatic activation from the motion: a muscle fires when it is short, when it is shortening, and when its joints
/// need a moment in the direction that it pulls. Moments come from the inverse dynamics of point masses, with the
/// body's weight borne by whichever hands and feet are lowest. It is a look, not an estimate of real effort.
#pragma once

#include "engine/rigging/anatomy/anatomy.hpp"

namespace sinew {

/// By joint, in world space.
struct JointEfforts {
    std::vector<Vec3> moments;  ///< that the joint must apply to what hangs from it [N m]
    std::vector<Vec3> spins;    ///< relative to its parent [rad/s]
};

class Firing {
public:
    Firing(const Figure& figure, const Anatomy& anatomy);

    /// `poses` are `interval` [s] apart; the result is for the middle one.
    [[nodiscard]] JointEfforts efforts(const std::array<Pose, 3>& poses, double interval) const;

    /// From 0, as in the bind pose at rest, to 1. `paths` are the muscle's, with the joints at `joints`.
    [[nodiscard]] double excitation(const Muscle& muscle, int index, std::span<const BeamNode> paths,
                                    std::span<const Vec3> joints, const JointEfforts& efforts) const;

private:
    struct Lever {
        int joint;
        int section;  ///< where the muscle passes it
        double sign;  ///< -1 if the origin hangs from the joint, and not the insertion
    };
    struct Pull {
        std::vector<Lever> levers;
        double restLength = 0;
        double bellyLength = 0;
        double restLoad = 0;
    };
    void weighJoints(const Figure& figure);
    [[nodiscard]] static Vec3 momentArm(const Lever& lever, std::span<const BeamNode> paths,
                                        std::span<const Vec3> joints);
    [[nodiscard]] double loadOn(const Pull& pull, std::span<const BeamNode> paths, std::span<const Vec3> joints,
                                const JointEfforts& efforts) const;

    Skeleton skeleton_;
    std::vector<double> masses_;  ///< by joint [kg]
    std::vector<Vec3> centres_;
    std::vector<double> strengths_;  ///< by joint [N m]
    std::vector<int> supports_;      ///< the hands and feet
    double size_;
    std::vector<Pull> pulls_;
};

}  // namespace sinew
