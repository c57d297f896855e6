/// The moments that the joints must supply for a motion, by Newton and Euler's laws.
///
/// The ground's force is what the whole body's acceleration needs. It is shared among the points of the hands, feet and
/// knees that are low and at rest on the ground, and each share points at the centre of mass, as it nearly does in
/// measured gaits (Herr and Popovic 2008). On all fours each leg is a strut, and its share points at that leg's root.
#pragma once

#include "engine/animation/motion.hpp"
#include "engine/rigging/figure/figure.hpp"

namespace sinew {

/// By joint.
struct JointEfforts {
    /// That it applies to what hangs from it, in the axes that its parent has in the bind pose [N m].
    std::vector<Vec3> moments;
    std::vector<double>
        braking;  ///< how quickly the hands and feet below it are losing speed; a blow counts for more [m/s^2]
    std::vector<double> bearing;  ///< the ground's push on what hangs from it, in body weights
    std::vector<double> aloft;    ///< from 0 to 1: how far the hands and feet below it are out of the ground's reach
    double departure = 0;         ///< the farthest that any joint of the flesh is turned from the bind pose [rad]
};

class InverseDynamics {
public:
    explicit InverseDynamics(const Figure& figure);

    /// Of what the figure stands on: zero over ground, and the belt's on a treadmill or in a cycle that stays in place
    /// [m/s].
    [[nodiscard]] Vec3 groundVelocity(const Motion& motion) const;

    /// `poses` are `interval` [s] apart; the result is for the middle one.
    [[nodiscard]] JointEfforts efforts(const std::array<Pose, 3>& poses, double interval,
                                       const Vec3& groundVelocity) const;

private:
    /// In the bind pose.
    struct PointMass {
        int joint;
        Vec3 position;
        double mass;  ///< [kg]
    };
    struct Support {
        int joint;
        Vec3 position;
        double radius;       ///< of the flesh below it [m]
        int rootJoint = -1;  ///< that carries `root`, at which its force points; or -1 for the centre of mass
        Vec3 root = Vec3::Zero();
    };
    void weigh(const Figure& figure);
    void addSole(const Figure& figure, int end);
    /// The height of the lowest support [m].
    [[nodiscard]] double floorUnder(const Pose& pose) const;
    /// By support [N]. `force` is their sum, as nearly as they can give it.
    [[nodiscard]] std::vector<Vec3> groundForces(const std::array<Pose, 3>& poses, double interval,
                                                 const Vec3& groundVelocity, const Vec3& centreOfMass,
                                                 const Vec3& force) const;

    Skeleton skeleton_;
    double size_;
    double brakingScale_;
    std::vector<PointMass> masses_;
    double mass_ = 1e-9;
    std::vector<Support> supports_;
    std::vector<int> limbEnds_;
};

}  // namespace sinew
