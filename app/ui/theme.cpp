#include "app/ui/theme.hpp"

#include <array>
#include <initializer_list>

namespace sinew {
namespace {

void addFont(const char* file, float scale) {
    static constexpr std::array<ImWchar, 5> kLetters{0x20, 0x52F, 0x2010, 0x2027, 0};  // Latin, Greek, Cyrillic
    static constexpr std::array<ImWchar, 3> kIcons{0xF000, 0xF210, 0};
    ImFontConfig icons;
    icons.MergeMode = true;
    icons.GlyphMinAdvanceX = 15 * scale;
    ImGui::GetIO().Fonts->AddFontFromFileTTF(file, 16 * scale, nullptr, kLetters.data());
    ImGui::GetIO().Fonts->AddFontFromFileTTF(SINEW_ICON_FONT, 13 * scale, &icons, kIcons.data());
}

}  // namespace

void loadFonts(float scale) {
    ImGui::GetIO().Fonts->Clear();
    addFont(SINEW_TEXT_FONT, scale);
    addFont(SINEW_BOLD_FONT, scale);
}

void applyTheme(float scale) {
    loadFonts(scale);
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {9, 4};
    style.ItemSpacing = {6, 5};
    style.FrameRounding = style.GrabRounding = style.ChildRounding = 4;
    style.PopupRounding = style.ScrollbarRounding = 6;
    style.WindowBorderSize = 0;
    style.ScrollbarSize = 10;
    style.WindowMinSize = {1, 1};
    style.ScaleAllSizes(scale);
    const auto paint = [&](ImU32 colour, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
    };
    paint(kText, {ImGuiCol_Text});
    paint(kQuietText, {ImGuiCol_TextDisabled});
    paint(kPanel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
    paint(kField, {ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
    paint(kRaised,
          {ImGuiCol_Button, ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab, ImGuiCol_HeaderHovered});
    paint(kFill, {ImGuiCol_ButtonHovered, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrabHovered});
    paint(kAccent, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram, ImGuiCol_NavHighlight});
    paint(kAccentDim, {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_TextSelectedBg});
    paint(0, {ImGuiCol_ScrollbarBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
    paint(IM_COL32(0, 0, 0, 120), {ImGuiCol_ModalWindowDimBg});
}

ImFont* boldFont() { return ImGui::GetIO().Fonts->Fonts[1]; }

}  // namespace sinew
