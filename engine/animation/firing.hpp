/// Automatic activation, by static optimisation (Crowninshield and Brand 1981): the muscles share the joints' moments
/// by their moment arms and strengths, with the least sum of activations squared, in which big muscles count for more.
/// They also work against the passive pull of stretched muscles, and brace a limb that is coming to a stop or taking
/// weight.
#pragma once

#include "engine/animation/inverse_dynamics.hpp"
#include "engine/rigging/anatomy/anatomy.hpp"

namespace sinew {

struct FiringState {
    std::vector<Vec3> momentArms;     ///< by lever, in the axes of JointEfforts::moments [m]
    std::vector<double> strains;      ///< by muscle, of its fibres
    std::vector<double> shares;       ///< by muscle: its force over its strength
    std::vector<double> bearing;      ///< by joint: JointEfforts::bearing, followed with a lag
    std::vector<double> excitations;  ///< by muscle, from 0 to 1; all are 0 in the bind pose at rest
};

class Firing {
public:
    Firing(const Figure& figure, const Anatomy& anatomy);

    [[nodiscard]] const InverseDynamics& dynamics() const { return dynamics_; }
    [[nodiscard]] const FiringState& standing() const { return standing_; }

    /// Notes how one muscle lies, for the next share(). Threads may measure different muscles at once.
    void measure(const Muscle& muscle, int index, std::span<const BeamNode> paths, const Pose& pose,
                 std::span<const Vec3> joints, FiringState& state) const;
    void share(const JointEfforts& efforts, double stepTime, FiringState& state) const;

private:
    /// Where one strand passes a joint.
    struct Crossing {
        int lever;
        int section;
        double weight;  ///< its share of the muscle; negative if the origin hangs from the joint, and not the insertion
    };
    struct Pull {
        int firstLever = 0;
        int leverCount = 0;
        std::vector<Crossing> crossings;
        int synergy = 0;         ///< the first of the muscles that share its drive
        double restLength = 0;   ///< [m]
        double fibreLength = 0;  ///< [m]
        double strength = 0;     ///< [N]
        double cost = 0;         ///< of full activation: the root of its volume over the mean
    };
    struct JointLoad {
        Mat3 axes = Mat3::Identity();  ///< keeps the part of a moment that is not left to ligaments
        double reserve = 1e-9;  ///< the moment that costs as much, left unmet, as a usual muscle's full pull [N m]
    };
    void addPull(const Figure& figure, const Muscle& muscle);
    void optimise(const JointEfforts& efforts, int sweeps, FiringState& state) const;

    InverseDynamics dynamics_;
    std::vector<int> parents_;      ///< by joint
    std::vector<JointLoad> loads_;  ///< likewise
    std::vector<int> leverJoints_;
    std::vector<Pull> pulls_;  ///< by muscle
    FiringState standing_;
};

}  // namespace sinew
