#pragma once

#include "engine/error.hpp"
#include "engine/scene/scene.hpp"
#include "engine/sim/body.hpp"

namespace sinew {

/// Reads the rig's files and builds its body. A humanoid gets the built-in bones and muscles,
/// unless the rig brings its own.
[[nodiscard]] std::shared_ptr<const Body> buildBody(const RigSource& source, const SceneSettings& settings,
                                                    const Warn& warn);

}  // namespace sinew
