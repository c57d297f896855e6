/// Each prints a Markdown table.
#pragma once

#include "engine/sim/model.hpp"

namespace sinew {

/// Speed, and how well muscles stay out of each other and under the skin. Depths are in millimetres.
void measureClips(Scene scene, std::span<const Path> clips);

/// The skin in a harsh pose and under a twisted wrist, beside linear skinning and dual quaternions.
void measurePoses(const Scene& scene);

}  // namespace sinew
