/// Bodies, motions and simulations for the tests. A body is built once.
#pragma once

#include <map>

#include "engine/rig/clip_motion.hpp"
#include "engine/sim/rigging.hpp"
#include "engine/sim/simulator.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {

using BodyPtr = std::shared_ptr<const Body>;
using MotionPtr = std::shared_ptr<const Motion>;
using Assignments = std::vector<std::pair<std::string, std::string>>;

inline const std::vector<std::string> kClips{"accad_crouch", "accad_run",         "boxing",   "cmu_dance",
                                             "cmu_jump",     "cmu_jumping_jacks", "cmu_walk", "mass_cartwheel"};

inline BodyPtr bodyOf(const Path& character) {
    static std::map<Path, BodyPtr> built;
    RigSource source;
    source.character = character;
    if (!built.contains(character)) built[character] = buildBody(source, Scene().settings().fat, ignoreWarning);
    return built[character];
}

inline MotionPtr motionOf(const Body& body, const Path& clip) {
    return motionFromClip(readBvh(clip, ignoreWarning), body.character(), body.figure.humanoid, UpAxis::Automatic);
}

/// `pose` changes the bind pose, given the time [s].
inline MotionPtr scripted(const Body& body, double duration, const std::function<void(double, LocalPose&)>& pose) {
    const auto keyAt = [pose, joints = body.character().skeleton.size()](int key) {
        LocalPose local(joints);
        pose(key / 120.0, local);
        return local;
    };
    return std::make_shared<KeyedMotion>(keyAt, static_cast<int>(duration * 120) + 1, 1 / 120.0, std::vector{0});
}

/// Holds the left elbow bent by `angle` from straight.
inline MotionPtr bentElbow(const Body& body, double angle) {
    const Carriers::LimbCarriers& arm = body.figure.carriers.limb(LimbType::Arm, kLeft);
    const double atRest = angleBetween(arm.frames.upper * Vec3::UnitX(), arm.frames.lower * Vec3::UnitX());
    const Quat turn = fromRotationVector(arm.frames.upper * Vec3::UnitZ() * (angle - atRest));
    return scripted(body, 2,
                    [turn, elbow = arm.joints.middle](double, LocalPose& pose) { pose[elbow].rotation = turn; });
}

inline std::shared_ptr<const Model> modelOf(const BodyPtr& body, const MotionPtr& motion,
                                            const Assignments& settings = {}) {
    Scene scene;
    for (const auto& [key, value] : settings) scene.set(key, value);
    return compile(scene, body, motion);
}

/// Frames 1 to `last`.
inline std::vector<Frame> play(const std::shared_ptr<const Model>& model, int last) {
    Simulator simulator(model);
    std::vector<Frame> frames;
    for (int number = 1; number <= last; ++number) frames.push_back(simulator.simulate(number));
    return frames;
}

inline int muscleNamed(const Body& body, const std::string& name) {
    const auto found = std::ranges::find(body.muscleNames, name);
    REQUIRE(found != body.muscleNames.end());
    return static_cast<int>(found - body.muscleNames.begin());
}

inline float farthestApart(std::span<const Vec3f> a, std::span<const Vec3f> b, const Vec3& shift = Vec3::Zero()) {
    float farthest = 0;
    for (int p = 0; p < count(a); ++p) farthest = std::max(farthest, (a[p] + shift.cast<float>() - b[p]).norm());
    return farthest;
}

}  // namespace sinew::test
