/// The action units that a rig lacks, made up from its landmarks. They cover the brows, lids, nose, cheeks and jaw, and
/// leave the lips to the lip curve. The sizes are chosen by eye, after the ICT head's shapes.
#pragma once

#include "engine/rigging/face/face_landmarks.hpp"
#include "engine/rigging/face/lip_rig.hpp"

namespace sinew {

/// How far the jaw turns for AU27 [rad].
inline constexpr double kWidestJaw = 17 * kDegree;

/// How far a control opens the jaw, as a share of that.
[[nodiscard]] float jawShareOf(int control);

class MadeUpUnits {
public:
    /// `lips` may be null, and then there is no jaw.
    MadeUpUnits(const Figure& figure, const Head& head, const FaceLandmarks& marks, const LipRig* lips);

    [[nodiscard]] bool has(int control) const { return !shapes_[control][kLeft].points.empty() || opensJaw(control); }
    [[nodiscard]] bool opensJaw(int control) const { return !jaw_.empty() && jawShareOf(control) > 0; }
    /// `moves` is by surface point, in the bind pose.
    void addDeltas(const UnitWeights& units, std::span<const Vec3f> rest, std::span<Vec3f> moves) const;

private:
    std::vector<std::array<Shape, 2>> shapes_;  ///< by control and Side
    std::vector<std::pair<int, float>> jaw_;    ///< points, with their shares of its turn
    Vec3f hinge_;
    Vec3f axis_;
};

}  // namespace sinew
