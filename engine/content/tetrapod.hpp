/// Which joints of a skeleton are its four limbs, spine and head. -1 stands for a joint that was not found.
#pragma once

#include "engine/content/joint_names.hpp"
#include "engine/content/skeleton.hpp"

namespace sinew {

/// The anatomical joints of a limb, from the trunk outward.
enum Station { kGirdle, kUpper, kMiddle, kEnd, kDigit, kStations };

struct Limb {
    int girdle = -1;  ///< the clavicle, or a quadruped's shoulder blade
    int upper = -1;   ///< at the shoulder or hip
    int middle = -1;  ///< at the elbow or knee
    int end = -1;     ///< at the wrist or ankle, which are a quadruped's carpus and hock
    int digit = -1;   ///< the middle knuckle, the ball of the foot or the fetlock
    /// A leg of three joints may skip one above the digit. Those below it then move up a place in the members above.
    Station skipped = kStations;

    [[nodiscard]] bool exists() const { return upper >= 0; }
    [[nodiscard]] double length(const Skeleton& skeleton) const;
    [[nodiscard]] int jointAt(Station station) const;
    /// The joint that moves the bone below `station`: its own, or else the nearest above.
    [[nodiscard]] int carrierOf(const Skeleton& skeleton, Station station) const;
    [[nodiscard]] int foot() const { return digit >= 0 ? digit : end; }
};

struct Tetrapod {
    int hips = -1;
    std::vector<int> spine;  ///< past the hips, as far as the chest; either of those may be the parent of the other
    int chest = -1;          ///< carries the arms
    std::vector<int> neck;
    int head = -1;
    std::array<Limb, 2> arms;  ///< by Side
    std::array<Limb, 2> legs;
    bool isOnAllFours = false;
    int jaw = -1;           ///< found only on all fours
    std::vector<int> tail;  ///< likewise

    /// Otherwise it has a single arm, or nothing.
    [[nodiscard]] bool isComplete() const { return hips >= 0; }
    [[nodiscard]] bool isBiped() const { return isComplete() && !isOnAllFours; }
    [[nodiscard]] bool hasArm() const { return arms[kLeft].exists() || arms[kRight].exists(); }
    /// The hind limbs, then the fore.
    [[nodiscard]] std::array<Limb, 4> limbs() const { return {legs[kLeft], legs[kRight], arms[kLeft], arms[kRight]}; }
    /// From the ankles to the shoulders, of a biped; not normalised.
    [[nodiscard]] Vec3 up(const Skeleton& skeleton) const;
    /// Whether the trunk is in line with the legs, which tells a biped from a quadruped.
    [[nodiscard]] bool standsUpright(const Skeleton& skeleton) const;
    /// Fills `spine` and `neck` from the hips, the chest and the head.
    void connect(const Skeleton& skeleton);
    /// Whether a joint of a quadruped stands for no bone, but moves flesh, as a belly's does.
    [[nodiscard]] bool isFleshHelper(const Skeleton& skeleton, int joint) const;
};

[[nodiscard]] Vec3 midpoint(const Skeleton& skeleton, const std::array<Limb, 2>& limbs, int Limb::*joint);

}  // namespace sinew
