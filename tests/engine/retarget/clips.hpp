/// Clips that are made in memory, for the tests of retargeting.
#pragma once

#include "engine/formats/character_reader.hpp"
#include "engine/rigging/skinning/skinning.hpp"
#include "tests/support/shots.hpp"

namespace sinew::test {

inline Pose poseAt(const Figure& figure, const Motion& motion, double time) {
    return toPose(figure.character.skeleton, motion.sample(motion.takeAt(time), time));
}

/// A clip of `skeleton` at 30 frames a second, whose joints' names begin with `prefix`.
inline BvhClip clipOf(const Skeleton& skeleton, int frames, const std::function<LocalPose(int)>& localAt,
                      const std::string& prefix = "other_") {
    BvhClip clip;
    clip.source = "made.bvh";
    clip.frameCount = frames;
    clip.frameTime = 1.0 / 30;
    for (const Joint& joint : skeleton) {
        const Vec3 from = joint.parent < 0 ? Vec3::Zero() : skeleton[joint.parent].position();
        clip.joints.push_back(
            {prefix + joint.name.substr(joint.name.find(':') + 1), joint.parent, joint.position() - from, {}, 0, {}});
    }
    for (int frame = 0; frame < frames; ++frame) {
        Pose& world = clip.poses.emplace_back(toPose(skeleton, localAt(frame)));
        for (int j = 0; j < count(world); ++j) world[j].translation = world[j] * skeleton[j].position();
    }
    return clip;
}

/// Without its anatomy, which is slow to fit.
inline const Figure& figureOf(const Path& file) {
    static std::map<Path, Figure> built;
    if (!built.contains(file)) built.try_emplace(file, readCharacter(file, ignoreWarning));
    return built.at(file);
}

}  // namespace sinew::test
