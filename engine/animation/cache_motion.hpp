#pragma once

#include "engine/animation/cache_match.hpp"
#include "engine/animation/motion.hpp"
#include "engine/animation/retarget/performer.hpp"

namespace sinew {

/// Fits the character's joints to each sample. A cached skin also gives what it does beyond linear skinning by those
/// joints, read as it is needed. `fps` serves a cache that has no rate.
[[nodiscard]] std::shared_ptr<const Motion> motionFromCache(std::shared_ptr<const CacheReader> cache, CacheMatch match,
                                                            const Figure& figure, UpAxis upAxis, double fps);

/// What takes a cache's axes to Sinew's: the character's own, unless `upAxis` is set. The exception is a Z-up
/// character whose cache stands along +Y, as Blender exports one. `standing` is where the cached figure's up points.
[[nodiscard]] Mat3 cacheAxes(const Character& character, UpAxis upAxis, const Vec3& standing);

}  // namespace sinew
