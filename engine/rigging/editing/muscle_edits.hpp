/// What the muscle tools do to a scene. `body` is the one that the scene compiles to.
#pragma once

#include "engine/rigging/body.hpp"
#include "engine/scene/scene.hpp"

namespace sinew {

/// `move` is in the bind pose [m].
void moveHandle(const Body& body, int muscle, int handle, const Vec3& move, Scene& scene);

/// The copy has the muscle's place and settings. Returns its name.
std::string duplicateMuscle(const Body& body, int muscle, Scene& scene);

void removeMuscle(const std::string& name, Scene& scene);

struct BonePlace {
    int joint;
    Vec3 position;  ///< in the bind pose [m]
};

/// Returns its name.
std::string addMuscle(const Body& body, const BonePlace& origin, const BonePlace& insertion, bool mirrored,
                      Scene& scene);

}  // namespace sinew
