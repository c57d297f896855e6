/// Which of a cache's points are which of the character's, or of its bones'.
#pragma once

#include "engine/formats/cache/cache_reader.hpp"
#include "engine/rigging/anatomy/bone.hpp"

namespace sinew {

struct CacheMatch {
    std::vector<int> cachePoints;
    std::vector<Vec3f> rest;         ///< for each of those, in the bind pose [m]
    Weights weights;                 ///< likewise, over joints
    std::vector<int> surfacePoints;  ///< likewise; empty in a cache of bones
    double metresPerUnit = 1;        ///< that brings the cache to the character's size
    double scale = 1;                ///< of the cached figure, once its unit is allowed for
};

/// Meshes pair by name and count of points, or failing that by count. The unit follows from the edges' lengths.
/// Throws if the counts fit but the shapes do not, as when an exporter has renumbered the points.
[[nodiscard]] std::optional<CacheMatch> matchSkin(const CacheReader& cache, const Character& character);
[[nodiscard]] std::optional<CacheMatch> matchBones(const CacheReader& cache, const Figure& figure,
                                                   std::span<const Bone> bones);

}  // namespace sinew
