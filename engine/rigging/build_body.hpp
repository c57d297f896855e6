#pragma once

#include "engine/core/error.hpp"
#include "engine/rigging/body.hpp"
#include "engine/rigging/render_surface.hpp"
#include "engine/scene/scene.hpp"

namespace sinew {

/// Reads the rig's files and builds its body. A humanoid or a quadruped gets the built-in bones and muscles,
/// unless the rig brings its own.
[[nodiscard]] std::shared_ptr<const Body> buildBody(const RigSource& source, const SceneSettings& settings,
                                                    const Warn& warn);

/// `renderMesh` may be empty.
[[nodiscard]] std::shared_ptr<const RenderSurface> buildSurface(const Body& body, const Path& renderMesh,
                                                                int subdivisions);

/// The file that saves the anatomy of `body`, which was built from `source`, as a species.
[[nodiscard]] std::string speciesTextOf(const Body& body, const RigSource& source, const SceneSettings& settings);

}  // namespace sinew
