/// Saving a scene over a file without losing what that held.
#pragma once

#include "engine/scene/scene.hpp"

namespace sinew {

/// Empty if there is no such file.
[[nodiscard]] std::string textOnDisk(const Path& path);

/// As writeScene(), but through a link. A file that holds anything but this scene or `superseded`, such as comments or
/// other work, is first copied to NAME.1.bak or the next free number. Returns the copy's name, if there is one.
Path saveScene(const Scene& scene, const Path& path, std::string_view superseded, OutputSet& outputs);

/// Likewise for the actor's tuning, from which the actor then starts.
Path saveRig(Actor& actor, const Path& path, OutputSet& outputs);

}  // namespace sinew
