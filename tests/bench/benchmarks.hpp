/// Each prints a Markdown table.
#pragma once

#include "engine/runtime/model.hpp"

namespace sinew {

/// Speed, and how well muscles stay out of each other and under the skin. Depths are in millimetres.
void measureClips(Scene scene, std::span<const Path> clips);

/// Overlap and volume in folded poses and in clips, beside linear skinning; a landing; and a seat.
void measureFlesh(Scene scene, std::span<const Path> clips);

/// How little the skin depends on the mesh's density and on the steps, and how much relief it has.
void measureConvergence(Scene scene, std::span<const Path> clips);

/// A quadruped's set-up time, how its feet are planted, and how its extensors fire.
void measureGaits(Scene scene, std::span<const Path> clips);
/// How the right leg's firing correlates with electromyograms. Each clip goes with the last .csv table before it.
void measureFiring(Scene scene, std::span<const Path> files);
/// Cloth and hair in each clip, and two seconds after it. A character that has none is given a skirt.
void measureGarments(const Scene& scene, std::span<const Path> clips);
/// Pops and flipped triangles, beside linear skinning and dual quaternions.
void measureFaults(Scene scene, std::span<const Path> clips);

/// How far the skin strays over 10,000 frames of a loop into the harsh pose and out.
void measureDrift(const Scene& scene);

/// The skin in a harsh pose and under a twisted wrist, beside linear skinning and dual quaternions.
void measurePoses(const Scene& scene);

}  // namespace sinew
