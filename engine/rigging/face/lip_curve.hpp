/// The closed curve through the outer points of the lips, and the ways to shape it.
#pragma once

#include "engine/content/face/face_pose.hpp"

namespace sinew {

struct LipCurve {
    /// `lipPoints` index `surface`, in any order. There are at least four.
    LipCurve(std::span<const Vec3f> surface, const Quatf& headFacing, std::vector<int> lipPoints);

    /// By lip point, in the bind pose [m].
    [[nodiscard]] std::vector<Vec3f> changes(const LipControls& controls, std::span<const LipPull> drags) const;
    /// How the lower teeth move: a little less than the opening moves the middle of the lower lip.
    [[nodiscard]] Vec3f jawDrop(const LipControls& controls) const;

    /// From the centre, with X to the head's left, Y up and Z forward, in half widths of the mouth.
    [[nodiscard]] Vec3f local(const Vec3f& point) const { return facing.conjugate() * (point - centre) / halfWidth; }

    std::vector<int> points;   ///< from the right corner over the upper lip, and back under the lower
    std::vector<float> along;  ///< by lip point, as in LipDrag
    Quatf facing;
    Vec3f centre = Vec3f::Zero();
    float halfWidth = 0;  ///< [m]
};

/// The smooth closed curve through `values` at `place`, which counts them from 0. It is never longer than both of the
/// values beside it.
[[nodiscard]] Vec3f betweenLipPoints(std::span<const Vec3f> values, float place);

}  // namespace sinew
