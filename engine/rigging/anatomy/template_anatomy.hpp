/// Fits a species' muscles and bones into a figure, and checks each. One that fails is fitted again to the skeleton
/// alone, and left out if it fails again. Anatomy::fitNotes names them.
#pragma once

#include "engine/rigging/anatomy/anatomy.hpp"

namespace sinew {

struct TemplateRequest {
    bool muscles;
    bool bones;
    double margin;  ///< of the muscles, under the skin [m]
};

/// Adds as much as the figure has the joints for.
void addTemplateAnatomy(const Figure& figure, const TemplateRequest& request, Anatomy& anatomy);

}  // namespace sinew
