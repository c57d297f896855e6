/// Everything that carries flesh rigidly: the skeleton's joints, then the parts that rigs lack, whose motion is
/// derived from the joints'. Those are the ends of each long bone, between which twist spreads, and the shoulder
/// blades and kneecaps.
#pragma once

#include <map>
#include "engine/content/built_in_species.hpp"
#include "engine/content/character.hpp"
#include "engine/rigging/skinning/limb_frames.hpp"

namespace sinew {

struct LimbChain;
struct SesamoidBone;
struct SlidingBone;

class DeformJoints {
public:
    struct LimbJoints {
        Limb joints;
        LimbType type = LimbType::Arm;
        const LimbChain* chain = nullptr;  ///< the species'
        LimbFrames frames;
        int base = -1;        ///< the joint that the limb hangs from
        int upperStart = -1;  ///< the upper bone with part of its twist against `base` taken out
        int lowerStart = -1;  ///< the lower bone with no twist against the upper
        int lowerEnd = -1;    ///< the lower bone with all the twist of the hand or foot
        int sesamoid = -1;    ///< the shoulder blade or kneecap
        int upperBone = -1;   ///< the humerus or femur; in a buried limb it is derived, and aims from `root` at `bend`
        /// The limb's real upper and middle joints, and the top of its shoulder blade [m].
        Vec3 root = Vec3::Zero(), bend = Vec3::Zero(), bladeTop = Vec3::Zero();
    };

    DeformJoints() = default;
    DeformJoints(const Skeleton& skeleton, const Tetrapod& rig, const Species& species,
                 const std::array<std::map<std::string, Vec3>, 2>& landmarks = {});

    /// `pose`, with the derived deform joints added. Each quaternion takes the sign that is nearer to its parent's.
    [[nodiscard]] Pose derive(Pose pose) const;

    /// Shares the weight on a long bone, and on the rig's own twist joints, between that bone's two ends.
    [[nodiscard]] std::vector<Influence> spreadTwist(const Vec3& point, std::span<const Influence> influences) const;

    /// The joint that a deform joint is, or is derived from.
    [[nodiscard]] int jointOf(int deformJoint) const;

    [[nodiscard]] const LimbJoints& limb(LimbType type, Side side) const {
        return limbs_[(type == LimbType::Arm ? 0 : 2) + side];
    }

private:
    struct Spread {
        int start = -1;
        int end = -1;
        Vec3 from = Vec3::Zero();
        Vec3 to = Vec3::Zero();
    };
    void addSpread(int first, int next, const Spread& spread);
    [[nodiscard]] Rigid shoulderBlade(const Pose& pose, const LimbJoints& arm, const SlidingBone& blade) const;

    void deriveBuried(const LimbJoints& limb, Pose& pose) const;
    void deriveKnee(const LimbJoints& limb, const SesamoidBone& cap, Pose& pose) const;

    Skeleton skeleton_;
    int chest_ = -1;
    Quat body_ = Quat::Identity();
    std::array<LimbJoints, 4> limbs_;
    std::vector<Spread> spreads_;  ///< by joint
    int deformJointCount_ = 0;
};

}  // namespace sinew
