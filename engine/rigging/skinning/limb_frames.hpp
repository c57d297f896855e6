/// Anatomical frames, which let skeletons with different joint axes and rest poses be compared.
#pragma once

#include "engine/content/humanoid.hpp"

namespace sinew {

enum class LimbType { Arm, Leg };

/// A bone's X runs along it and its Y points the way the elbow or knee bends, so Z is the hinge. A hand's X runs to
/// the knuckles and its Y to the thumb's side. A foot's X points up and its Y to the toes.
struct LimbFrames {
    Quat upper = Quat::Identity();
    Quat lower = Quat::Identity();
    Quat end = Quat::Identity();
};

/// X is the figure's left, Y `up` and Z forward.
[[nodiscard]] Quat bodyFrame(const Vec3& left, const Vec3& up);

/// Of a character, which stands along +Y.
[[nodiscard]] Quat bodyFrame(const Skeleton& skeleton, const Tetrapod& humanoid);

/// The hinge that a straight limb along `direction` is taken to have: elbows bend forward and knees back.
[[nodiscard]] Vec3 usualHinge(LimbType type, const Vec3& direction, const Quat& body);

/// From 0 to 1: how far two bones' directions can be trusted to show the hinge between them.
[[nodiscard]] double bendConfidence(const Vec3& upper, const Vec3& lower);

[[nodiscard]] Quat boneFrame(const Vec3& direction, const Vec3& hinge);

/// From the joints below the wrist; `flexion` serves for the thumb's side when they do not show it.
[[nodiscard]] Quat handFrame(const Skeleton& skeleton, const Limb& arm, const Vec3& flexion);

[[nodiscard]] LimbFrames limbFrames(const Skeleton& skeleton, const Limb& limb, LimbType type, const Quat& body);

}  // namespace sinew
