#pragma once

#include "engine/rigging/anatomy/muscle_layout.hpp"
#include "engine/rigging/anatomy/template_fit.hpp"

namespace sinew {

/// The template's muscles on one side, `margin` [m] under the skin, as far as the figure has their bones.
[[nodiscard]] std::vector<MuscleLayout> fitTemplateMuscles(const Figure& figure, const TemplateFit& fit, double margin);

}  // namespace sinew
