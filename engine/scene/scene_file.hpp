/// Scenes as JSON; docs/scenes.md describes the format.
#pragma once

#include "engine/scene/scene.hpp"

namespace sinew {

/// `path` names the file in messages, and relative paths start from its folder, or from that of the file it links to.
[[nodiscard]] Scene parseScene(std::string_view text, const Path& path);
[[nodiscard]] Scene readScene(const Path& path);

/// Spells out every setting, so that a later change of a default leaves the scene as it was.
[[nodiscard]] std::string sceneText(const Scene& scene, const Path& path);
void writeScene(const Scene& scene, const Path& path, OutputSet& outputs);

/// Keeps `outputs` from writing over the files that the scene reads, but for the rig file `replaced`.
void protectInputs(const Scene& scene, OutputSet& outputs, const Path& replaced = {});

}  // namespace sinew
