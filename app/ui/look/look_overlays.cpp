#include "app/ui/look/look_overlays.hpp"

#include "app/render/picking.hpp"
#include "app/ui/weight_ramp.hpp"
#include "app/ui/widgets.hpp"

namespace sinew {
namespace {

using Rgb = std::array<float, 3>;

constexpr ImU32 kPlate = IM_COL32(20, 20, 22, 170);

ImU32 packed(const Rgb& colour) { return packedColour(Vec3f(colour.data())); }

bool isPointerIn(const ViewSpace& view) {
    return ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
           ImGui::IsMouseHoveringRect(view.corner, {view.corner.x + view.size.x, view.corner.y + view.size.y});
}

void centredCaption(float x, float y, const std::string& text) {
    caption({x - ImGui::CalcTextSize(text.c_str()).x / 2 - em(0.5F), y}, text);
}

void drawLegend(const ViewSpace& view, const char* title, const std::array<Rgb, 3>& colours,
                const std::array<std::string, 3>& labels) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float half = em(8);
    const ImVec2 at{view.corner.x + em(1.4F), view.corner.y + view.size.y - em(3.2F)};
    list.AddRectFilled({at.x - em(0.6F), at.y - em(1.8F)}, {at.x + 2 * half + em(0.6F), at.y + em(2.4F)}, kPlate,
                       em(0.3F));
    list.AddText({at.x, at.y - em(1.35F)}, kQuietText, title);
    for (int i = 0; i < 3; ++i) {
        const float x = at.x + half * static_cast<float>(i);
        if (i < 2)
            list.AddRectFilledMultiColor({x, at.y}, {x + half, at.y + em(0.6F)}, packed(colours[i]),
                                         packed(colours[i + 1]), packed(colours[i + 1]), packed(colours[i]));
        list.AddText({x - ImGui::CalcTextSize(labels[i].c_str()).x * static_cast<float>(i) / 2, at.y + em(0.9F)}, kText,
                     labels[i].c_str());
    }
}

void drawRatioLegend(const ViewSpace& view, const char* title) {
    drawLegend(
        view, title, {kCompressionColour, kRestColour, kStretchColour},
        {fmt::format("{:g} compressed", 1 - kTensionSpan), "1", fmt::format("stretched {:g}", 1 + kTensionSpan)});
}

}  // namespace

void drawLoupeCaption(const Workbench& bench, const ViewSpace& view) {
    const SkinPatch& patch = *bench.display.loupe;
    const PrincipalStretch stretch = patch.stretch(*bench.model().surface, *bench.frame());
    const std::string text =
        fmt::format("{:.3g} mm of skin  ·  {:.2f} by {:.2f}", 1e3 * patch.width, stretch.major, stretch.minor);
    if (bench.display.loupeFills) return centredCaption(view.corner.x + view.size.x / 2, view.corner.y + em(1), text);
    const LoupePlace place = Renderer::loupePlaces(bench.display, view.canvas).back();
    const float scale = view.size.x / static_cast<float>(view.canvas.width());
    centredCaption(view.corner.x + scale * (static_cast<float>(place.left) + static_cast<float>(place.side) / 2),
                   view.corner.y + scale * static_cast<float>(place.top + place.side) + em(0.5F), text);
}

void drawSplitCaptions(const ViewSpace& view) {
    for (float sixths = 1; const char* name : {"No microstructure", "Static", "Dynamic"}) {
        centredCaption(view.corner.x + view.size.x * sixths / 6, view.corner.y + view.size.y - em(2.4F), name);
        sixths += 2;
    }
}

void drawTensionLegend(const ViewSpace& view, bool hasGlyphs) {
    drawRatioLegend(view, hasGlyphs ? "Length over rest, along the strokes" : "Length over rest");
}

void drawMuscleLegend(const ViewSpace& view, MuscleColour colour) {
    if (colour == MuscleColour::Activation) drawLegend(view, "Activation", kActivationColours, {"0", "0.5", "1"});
    if (colour == MuscleColour::Length) drawRatioLegend(view, "Muscle length over rest");
}

void drawTensionReadOut(const Workbench& bench, const ViewSpace& view) {
    if (!isPointerIn(view) || ImGui::IsAnyMouseDown()) return;
    const ImVec2 pointer = ImGui::GetMousePos();
    const std::optional<SkinPatch> patch =
        pickSkin(*bench.model().surface, *bench.frame(), view.eye(), view.rayThrough(pointer));
    if (!patch) return;
    const PrincipalStretch stretch = patch->stretch(*bench.model().surface, *bench.frame());
    const std::string text = fmt::format("{:.3f} by {:.3f}  ·  area {:+.0f}%", stretch.major, stretch.minor,
                                         std::round(100 * (stretch.major * stretch.minor - 1)) + 0.0F);
    const float room = view.corner.x + view.size.x - ImGui::CalcTextSize(text.c_str()).x - em(1.4F);
    caption({std::min(pointer.x + em(1), room), std::min(pointer.y + em(1), view.corner.y + view.size.y - em(2))},
            text);
}

bool dragLightDial(const ViewSpace& view, KeyLight& light, bool& drags) {
    constexpr float kRimDegrees = 120;
    const float radius = em(1.7F);
    const Vec2f centre(view.corner.x + view.size.x - radius - em(0.8F),
                       view.corner.y + view.size.y - radius - em(0.8F));
    const Vec2f pointer = (Vec2f(ImGui::GetMousePos().x, ImGui::GetMousePos().y) - centre) / radius;
    const bool hovers = isPointerIn(view) && pointer.norm() < 1.1F &&
                        (!ImGui::IsAnyMouseDown() || ImGui::IsMouseClicked(ImGuiMouseButton_Left));
    const bool dragged = drags;
    drags = (drags || hovers) && ImGui::IsMouseDown(ImGuiMouseButton_Left);
    if (drags || dragged)
        light = {std::clamp(kRimDegrees * pointer.x(), -180.0F, 180.0F),
                 std::clamp(-kRimDegrees * pointer.y(), -90.0F, 90.0F)};
    const Vec2f offset = Vec2f(light.across, -light.up) / kRimDegrees;
    const Vec2f sun = centre + radius * offset / std::max(offset.norm(), 1.0F);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddCircleFilled({centre.x(), centre.y()}, radius, kPlate);
    list.AddCircle({centre.x(), centre.y()}, radius, hovers || drags ? kAccent : kFill, 0, em(0.08F));
    list.AddLine({centre.x(), centre.y()}, {sun.x(), sun.y()}, kQuietText, em(0.08F));
    list.AddCircleFilled({sun.x(), sun.y()}, em(0.34F), IM_COL32(255, 232, 170, 255));
    if (hovers && !drags) ImGui::SetTooltip("Drag to move the light");
    return hovers || drags || dragged;
}

}  // namespace sinew
