#pragma once

#include "engine/rigging/anatomy/muscle_layout.hpp"
#include "engine/rigging/anatomy/template_fit.hpp"

namespace sinew {

/// A lone arm has a place only for the muscles that end on it and lie mostly along it.
[[nodiscard]] bool hasPlaceFor(const TemplateFit& fit, const TemplateMuscle& muscle);

/// Where the fit puts a muscle of the template, which may be partly outside the skin.
[[nodiscard]] MuscleLayout placeMuscle(const Figure& figure, const TemplateFit& fit, const TemplateMuscle& source);

}  // namespace sinew
