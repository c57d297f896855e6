/// Which muscles lie under a block of points of skin, and how they move it.
#pragma once

#include "engine/rigging/anatomy/anatomy.hpp"

namespace sinew {

struct MuscleTie {
    TubeSearch search{0, 0, 0};
    Floats restDistance = std::numeric_limits<float>::max();  ///< [m]
    Floats weight = 0;                                        ///< 0 where there is no muscle
};
using MuscleTies = std::array<MuscleTie, 3>;

/// By block, for points at rest with their unit normals. `size` is the figure's.
[[nodiscard]] std::vector<MuscleTies> tieToMuscles(const Anatomy& anatomy, std::span<const Vec3f> points,
                                                   std::span<const Vec3f> normals, float size);

/// How far below a point at rest its nearest muscle lies, up to the depth at which it cannot show [m].
[[nodiscard]] inline Floats muscleDepthOf(const MuscleTies& ties, float size) {
    Floats depth = 0.025F * size;
    for (const MuscleTie& tie : ties) depth = min(depth, tie.restDistance);
    return depth;
}

/// How far the muscles under a point stand out from `usualDepth`, that of the skin around it; negative in a groove [m].
[[nodiscard]] inline Floats prominenceOf(const MuscleTies& ties, const Floats& usualDepth, float size) {
    const Floats prominence = usualDepth - muscleDepthOf(ties, size);
    return prominence / sqrt(1 + square(prominence * (1 / (0.006F * size))));
}

struct MuscleLift {
    TubeDistance hit;
    Floats facing;  ///< 0 where the muscle is no longer beneath the point
    Floats nearer;  ///< how much nearer it has come than at rest [m]
};

/// Some lane of `tie` has a muscle. `point` and `normal` are as the bones carry them.
[[nodiscard]] inline MuscleLift liftOf(std::span<const TubeSection> sections, const MuscleTie& tie, const Vec3fs& point,
                                       const Vec3fs& normal, float size) {
    // On an adult; beyond these a muscle has left the skin that it was under, as at a deep bend [m].
    constexpr float kMostRise = 0.022F;
    constexpr float kMostSink = 0.008F;
    const TubeDistance hit = tubeDistance(sections, tie.search, point);
    const Floats facing = smoothstep(-0.2F, 0.3F, hit.normal.dot(normal));
    const Floats nearer = select(tie.weight > 0, tie.restDistance - hit.distance, 0);
    const Floats share = nearer * select(nearer > 0, Floats(1 / (size * kMostRise)), 1 / (size * kMostSink));
    return {hit, facing, facing * nearer / sqrt(1 + share * share)};
}

}  // namespace sinew
