#pragma once

#include "engine/animation/clip_motion.hpp"
#include "engine/formats/bvh.hpp"
#include "engine/rigging/body.hpp"
#include "engine/scene/scene.hpp"

namespace sinew {

/// A motion's file, read and waiting for the body that is to play it. Call it once.
using UnboundMotion = std::function<std::shared_ptr<const Motion>(const Body& body, const Scene& scene)>;

/// A BVH clip; the animation in an FBX, glTF or Collada file; or a cache of the joints, the bones or the skin.
/// An empty path gives the bind pose, and an empty `take` the longest.
[[nodiscard]] UnboundMotion readMotion(const Path& path, const Warn& warn, const std::string& take = {});

/// The joints' animation in a file of any format, as retargeting reads it. Throws if it has none.
[[nodiscard]] BvhClip readJointClip(const Path& path, const std::string& take);

}  // namespace sinew
