/// An anatomy for a creature of no species, grown from its skeleton for a TD to edit: a bone in each segment, and two
/// pairs of opposing muscles across each joint, sized to the flesh around them.
#pragma once

#include "engine/rigging/anatomy/template_anatomy.hpp"

namespace sinew {

void addPlainAnatomy(const Figure& figure, const TemplateRequest& request, Anatomy& anatomy);

}  // namespace sinew
