/// What the pages of the face panel share.
#pragma once

#include "app/ui/view_space.hpp"
#include "app/ui/widgets.hpp"
#include "engine/animation/face/face.hpp"

namespace sinew {

inline constexpr const char* kRemoveIcon = "\uf00d";

/// Asks the document for a scene whose face `change` has changed.
inline void editFace(Workbench& bench, const std::function<void(FaceScene&)>& change, int gesture = 0) {
    bench.edit([&](Scene& scene) { change(scene.actor().face); }, gesture);
}

[[nodiscard]] std::string clipName(const FaceClip& clip);
[[nodiscard]] ImU32 clipColour(const FaceClip& clip);

}  // namespace sinew
