/// How the tools read the left mouse button.
#pragma once

#include <cmath>

#include "app/ui/theme.hpp"

namespace sinew {

inline constexpr float kDragThreshold = 3;  ///< [pixels]; a press that strays less is a click

/// Since the button last went down.
[[nodiscard]] inline bool hasDragged() {
    return ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] >= kDragThreshold * kDragThreshold;
}

/// Whether a press on the item before has just ended as a click.
[[nodiscard]] inline bool isClick() {
    return ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !hasDragged();
}

/// Over the item before, and not orbiting or in the middle of another drag.
[[nodiscard]] inline bool isMouseFree() {
    const ImGuiIO& io = ImGui::GetIO();
    return ImGui::IsItemHovered() && !io.KeyAlt && (!io.MouseDown[0] || io.MouseClicked[0]);
}

[[nodiscard]] inline bool isMouseNear(const ImVec2& pixel, float reachInEms) {
    return std::hypot(pixel.x - ImGui::GetMousePos().x, pixel.y - ImGui::GetMousePos().y) < em(reachInEms);
}

}  // namespace sinew
