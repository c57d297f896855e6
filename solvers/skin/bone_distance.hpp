#pragma once

#include "solvers/geometry/distance_field.hpp"

namespace sinew {

/// A bone where it lies now.
struct PlacedBone {
    const DistanceField& field;
    Rigid placement;  ///< from the bind pose
};

/// By point: the signed distance to the nearest of the bones, or `reach` if that is less [m]. Neighbours should lie
/// together. If `weights` are given, a point whose own is 0 may be passed over.
[[nodiscard]] std::vector<float> boneDistances(std::span<const Vec3f> points, std::span<const PlacedBone> bones,
                                               float reach, std::span<const float> weights = {});

}  // namespace sinew
