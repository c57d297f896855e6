/// The animal in a clip, described without reference to the clip's joint axes, units or zero pose.
#pragma once

#include "engine/content/tetrapod.hpp"
#include "engine/formats/bvh.hpp"
#include "engine/scene/rig_edits.hpp"
#include "engine/scene/settings.hpp"

namespace sinew {

/// One frame, with Y up.
struct AnimalPose {
    std::vector<Vec3> joints;
    /// By joint, from how it is held in a stand that faces +Z.
    std::vector<Quat> turns;
    Quat heading;          ///< about Y
    double neckTrust = 1;  ///< at 0 the neck is held as in the stand
};

class AnimalPerformer {
public:
    /// Throws if the clip is not of a quadruped.
    AnimalPerformer(std::shared_ptr<const BvhClip> clip, UpAxis upAxis, const JointMap& map);

    [[nodiscard]] AnimalPose pose(int frame) const;
    [[nodiscard]] const BvhClip& clip() const { return *clip_; }

    Tetrapod rig;
    Skeleton standing;  ///< positions in that stand, from the ground under the middle of the trunk
    /// By limb, as Tetrapod::limbs() lists them: the height of its foot's joint while that is down.
    std::array<double, 4> soles{};

private:
    [[nodiscard]] AnimalPose seen(std::span<const Rigid> world) const;
    [[nodiscard]] bool isOnNeck(int joint) const { return !rig.neck.empty() && isWithin(standing, joint, rig.neck[0]); }
    void findStand(std::span<const AnimalPose> poses, std::span<const std::array<double, 4>> bearing);

    std::shared_ptr<const BvhClip> clip_;
    Quat toYUp_;
    std::vector<Quat> standingTurns_;
};

/// The joints that most of the clip's frames show, and the turn that stands it along +Y. They may be incomplete.
[[nodiscard]] std::pair<Tetrapod, Mat3> identifyAnimal(const BvhClip& clip, UpAxis upAxis);

}  // namespace sinew
