/// Clips made for the character's own skeleton, which play as written.
#pragma once

#include "engine/content/character.hpp"
#include "engine/formats/bvh.hpp"

namespace sinew {

class OwnSkeleton {
public:
    /// Succeeds if the clip's joints are the character's by name and nearly by offset, in any unit. The offsets may be
    /// those of the bind pose with any axis up, or those in each joint's own axes.
    [[nodiscard]] static std::optional<OwnSkeleton> match(const BvhClip& clip, const Character& character);

    /// `world` is a frame of the clip.
    [[nodiscard]] Pose pose(std::span<const Rigid> world) const;

    /// Takes the axes in which the clip turns that joint to those of the bind pose.
    [[nodiscard]] Quat axesOf(int joint) const {
        return inJointAxes_ ? skeleton_[joint].bind.rotation : Quat(space_.toYUp);
    }
    [[nodiscard]] double metresPerUnit() const { return space_.metresPerUnit; }

private:
    Skeleton skeleton_;
    std::vector<int> clipJoints_;  ///< for each of the character's joints, or -1
    FileSpace space_;              ///< of the clip
    bool inJointAxes_ = false;
};

}  // namespace sinew
