#pragma once

#include "engine/rigging/anatomy/anatomy.hpp"
#include "engine/rigging/anatomy/template_fit.hpp"

namespace sinew {

/// The template's bones on one side; the left side brings those of the midline. Finger bones follow the rig's joints.
[[nodiscard]] std::vector<Bone> fitTemplateBones(const Figure& figure, const TemplateFit& fit, const Anatomy& anatomy);

}  // namespace sinew
