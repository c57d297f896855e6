/// The buttons that choose what the viewport shows.
#pragma once

#include "app/ui/workbench.hpp"

namespace sinew {

inline constexpr int kViewCount = 6;

void showView(Display& display, int view);
/// See-through skin over the muscles and bones, or back to solid skin.
void toggleXray(Display& display);

void drawViewButtons(Display& display);
/// The strip above the picture.
void drawViewBar(Workbench& bench);

}  // namespace sinew
