#pragma once

#include "engine/scene/scene.hpp"

namespace sinew {

/// Returns when the window is closed. `scenePath` is where the scene came from, if from a file.
void runWindow(const Scene& scene, const Path& scenePath);

}  // namespace sinew
