/// The small muscles of a hand. No two rigs spread their fingers alike, so these follow the rig's own, as its bones do.
#pragma once

#include "engine/rigging/anatomy/muscle_layout.hpp"
#include "engine/rigging/anatomy/template_fit.hpp"

namespace sinew {

/// None unless the forelimb on the fit's side ends in a hand with a thumb and two fingers or more.
[[nodiscard]] std::vector<MuscleLayout> handMuscles(const Figure& figure, const TemplateFit& fit);

/// Where the metacarpal that reaches `knuckle` leaves the carpus. `palm` runs from the wrist to the middle of the
/// knuckles.
[[nodiscard]] Vec3 metacarpalBase(const Vec3& wrist, const Vec3& palm, const Vec3& knuckle);

}  // namespace sinew
