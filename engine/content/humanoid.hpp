/// Which joints of a skeleton are its limbs, spine and head. -1 stands for a joint that was not found.
#pragma once

#include "engine/content/joint_names.hpp"
#include "engine/content/skeleton.hpp"

namespace sinew {

struct Limb {
    int girdle = -1;  ///< the clavicle
    int upper = -1;   ///< at the shoulder or hip
    int middle = -1;  ///< at the elbow or knee
    int end = -1;     ///< at the wrist or ankle
    int digit = -1;   ///< the middle knuckle or the ball of the foot

    [[nodiscard]] bool exists() const { return upper >= 0; }
    [[nodiscard]] double length(const Skeleton& skeleton) const;
};

struct Humanoid {
    int hips = -1;
    std::vector<int> spine;  ///< above the hips, up to the chest
    int chest = -1;          ///< carries the arms
    std::vector<int> neck;
    int head = -1;
    std::array<Limb, 2> arms;  ///< by Side
    std::array<Limb, 2> legs;

    /// Otherwise it has a single arm, or nothing.
    [[nodiscard]] bool isComplete() const { return hips >= 0; }
    [[nodiscard]] bool hasArm() const { return arms[kLeft].exists() || arms[kRight].exists(); }

    /// From the ankles to the shoulders, of a complete humanoid; not normalised.
    [[nodiscard]] Vec3 up(const Skeleton& skeleton) const;
    /// Whether the trunk is in line with the legs, which tells a biped from a quadruped.
    [[nodiscard]] bool standsUpright(const Skeleton& skeleton) const;
};

/// Finds two pairs of mirrored limbs from the skeleton's branching and bone lengths, in any pose; names settle what
/// structure leaves open. A lone arm is recognised by its names.
[[nodiscard]] Humanoid identifyHumanoid(const Skeleton& skeleton);

/// The same, but nothing for a quadruped.
[[nodiscard]] Humanoid standingHumanoid(const Skeleton& skeleton);

/// The quarter or half turn that stands a humanoid along +Y; none for any other skeleton.
[[nodiscard]] Mat3 uprightRotation(const Skeleton& skeleton);

/// The first joint below `ancestor` whose name gives it `role`, or -1.
[[nodiscard]] int findBelow(const Skeleton& skeleton, int ancestor, JointRole role);

[[nodiscard]] Vec3 midpoint(const Skeleton& skeleton, const std::array<Limb, 2>& limbs, int Limb::*joint);

}  // namespace sinew
