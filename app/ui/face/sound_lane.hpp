/// The face's recording on the timeline. These draw nothing without one.
#pragma once

#include "app/ui/view_space.hpp"
#include "engine/runtime/model.hpp"

namespace sinew {

void drawWaveform(const Model& model, const Ruler& ruler, float top, float bottom);
void drawSpokenWords(const Model& model, const Ruler& ruler, float top, float bottom);

}  // namespace sinew
