#pragma once

#include <span>
#include <vector>

#include "solvers/math.hpp"

namespace sinew {

/// A few shapes that, with a weight for each frame, add up to about a mesh's moves.
struct MorphTargetKeys {
    std::vector<Vec3f> moves;    ///< by point
    std::vector<float> weights;  ///< by frame, from 0 to 1
};

struct MorphBounds {
    float rms;  ///< over all points and frames
    float worst;
    int targets;  ///< the most that may be used
};

/// Principal components, found one at a time by power iteration, until `moves` (by frame, then point) is met within the
/// bounds. Once the RMS holds, each further one covers only the points that are still far off. The first target is
/// always on, and holds what the others' negative weights would.
[[nodiscard]] std::vector<MorphTargetKeys> fitMorphTargets(std::vector<std::vector<Vec3f>> moves,
                                                           const MorphBounds& bounds);

}  // namespace sinew
