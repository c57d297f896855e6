/// Finds where a surface faces itself closely, or has passed a little through itself.
#pragma once

#include <memory>

#include "solvers/geometry/mesh_geometry.hpp"

namespace sinew {

/// How far apart, or how far through each other, two sides are still found [m].
inline constexpr float kContactReach = 0.04F;

/// A point, and the place on a triangle that it faces.
struct FacingPair {
    int triangle = -1;  ///< -1 if the point faces nothing
    Vec3f weights = Vec3f::Zero();
    Vec3f normal = Vec3f::Zero();  ///< out of the triangle's side
    float distance = 0;            ///< along it; negative once they have crossed [m]
    float gap = 0;                 ///< that they are to keep; negative if they overlap at rest [m]
    float certainty = 0;           ///< falls to 0 as they slip past or turn from each other
};

class ContactSearch {
public:
    /// Neighbours that face alike should lie together in `rest`. Two points that are not free never meet.
    ContactSearch(TriangleMesh rest, const std::vector<bool>& isFree);
    ~ContactSearch();

    /// A pair for each point.
    void find(std::span<const Vec3f> points, std::span<const Vec3f> normals, std::vector<FacingPair>& pairs) const;

private:
    struct Patches;
    [[nodiscard]] FacingPair pairNear(int point, int other, std::span<const Vec3f> points,
                                      std::span<const Vec3f> normals) const;

    TriangleMesh rest_;
    std::vector<Vec3f> restNormals_;
    Ragged<int> fans_;
    std::unique_ptr<const Patches> restPatches_;
    std::vector<std::uint8_t> mayMeet_;  ///< by patch, a bit for each other patch
};

}  // namespace sinew
