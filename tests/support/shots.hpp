/// Bodies, motions and simulations for the tests. A body is built once.
#pragma once

#include <map>

#include "engine/animation/clip_motion.hpp"
#include "engine/rigging/build_body.hpp"
#include "engine/runtime/simulator.hpp"
#include "tests/support/poses.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {

using BodyPtr = std::shared_ptr<const Body>;
using Assignments = std::vector<std::pair<std::string, std::string>>;

inline const std::vector<std::string> kClips{"accad_crouch", "accad_run",         "boxing",   "cmu_dance",
                                             "cmu_jump",     "cmu_jumping_jacks", "cmu_walk", "mass_cartwheel"};

inline BodyPtr bodyOf(const Path& character) {
    static std::map<Path, BodyPtr> built;
    RigSource source;
    source.character = character;
    if (!built.contains(character)) built[character] = buildBody(source, Actor().settings(), ignoreWarning);
    return built[character];
}

inline BodyPtr wholeBody() { return bodyOf(wholeBodyFile()); }

inline MotionPtr motionOf(const Body& body, const Path& clip) {
    return motionFromClip(readBvh(clip, ignoreWarning), body.figure, {}, ignoreWarning);
}

inline std::shared_ptr<const Model> modelOf(const BodyPtr& body, const MotionPtr& motion,
                                            const Assignments& settings = {}) {
    Scene scene;
    for (const auto& [key, value] : settings) scene.actor().set(key, value);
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
    for (int p = 0; p < count(a); ++p) {
        const float apart = (a[p] + shift.cast<float>() - b[p]).norm();
        farthest = std::max(farthest, std::isnan(apart) ? INFINITY : apart);
    }
    return farthest;
}

}  // namespace sinew::test
